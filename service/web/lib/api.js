// Requests to the API. One that fails on the way is sent again, under a notice, until it is
// answered or its screen is left. A refusal becomes a Problem, with words for the user.

import { askForKey } from "./key-dialog.js";
import { recall } from "./memory.js";
import { Problem, noteContact } from "./notices.js";
import { noteDate } from "./server-time.js";
import { sleep, visitSignal } from "./visit.js";

const PASSING = ["storage_unavailable", "overloaded"];
const RETRY_MS = 1000;
const SLOW_MS = 4000; // until the user is told
const TIMEOUT_MS = 8000; // of a first try. Each one that runs out gives the next as much more
const LOST = "No contact with the server. Reconnecting…";
const SLOW = "The server has not answered yet. Still trying…";

/**
 * A GET, or with a `body` a POST. `seconds` is how long the server may rightly take. A POST has
 * an idempotency `key`, so it happens once however often it is sent.
 */
export const request = async (path, options) => JSON.parse((await send(path, options)) || "null");

/** Every line of a reply in NDJSON. */
export async function requestLines(path, options) {
  const text = await send(path, { ...options, accept: "application/x-ndjson" });
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** For `catch`: these refusals give null. */
export function ignoring(...codes) {
  return (error) => {
    if (!codes.includes(error.code)) throw error;
    return null;
  };
}

/** For `catch`: a refusal becomes the result. */
export function orProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

/** Not randomUUID, which plain HTTP on a home network lacks. */
export const randomKey = () => crypto.getRandomValues(new BigUint64Array(3)).join("-");

async function send(path, options = {}) {
  const { body, token, key = randomKey(), accept = "application/json" } = options;
  const { method = body ? "POST" : "GET", signal = visitSignal(), seconds = 0 } = options;
  const { needsApiKey = body && !token } = options; // a 401 can then mean nothing else
  const apiKey = needsApiKey && recall("key");
  const headers = {
    Accept: accept,
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body && { "Content-Type": "application/json", "Idempotency-Key": key }),
    ...(apiKey && { "X-API-Key": asHeader(apiKey) }),
  };
  const init = { method, headers, body: JSON.stringify(body), cache: "no-store" };
  try {
    return await persist(path, init, signal, 1000 * seconds);
  } catch (error) {
    if (error.status !== 401 || !needsApiKey || !(await askForKey(Boolean(apiKey)))) throw error;
    return send(path, options);
  }
}

async function persist(path, init, signal, expectedMs) {
  const slow = setTimeout(() => noteContact(init, SLOW), expectedMs + SLOW_MS);
  try {
    for (let patience = expectedMs + TIMEOUT_MS; ; await sleep(RETRY_MS, signal)) {
      const timeout = AbortSignal.timeout(patience);
      try {
        return await fetchText(path, init, AbortSignal.any([signal, timeout]));
      } catch (error) {
        signal.throwIfAborted();
        if (!mayPass(error)) throw error;
        if (timeout.aborted) patience += TIMEOUT_MS;
        clearTimeout(slow);
        path = path.replace(/wait=\d+/, "wait=0"); // a long poll would hide that contact is back
        noteContact(init, PASSING.includes(error.code) ? error.message : LOST);
      }
    }
  } finally {
    clearTimeout(slow);
    noteContact(init, null);
  }
}

/** The network's failures, a proxy's (which have no `code`), a store's outage, and a crowd. */
function mayPass(error) {
  if (!(error instanceof Problem)) return true;
  return error.code ? PASSING.includes(error.code) : error.status >= 500;
}

async function fetchText(path, init, signal) {
  const response = await fetch(path, { ...init, signal });
  noteDate(response.headers.get("Date"));
  if (response.ok) return response.text();
  const { status } = response;
  const report = await response.json().catch(() => ({})); // a proxy answers in HTML
  const message = report.detail ?? `The server answered with status ${status}.`;
  throw new Problem(message, { ...report, status });
}

/** A header holds bytes, so a key goes as its UTF-8. */
const asHeader = (text) => String.fromCharCode(...new TextEncoder().encode(text));
