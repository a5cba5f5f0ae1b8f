// A visit is one showing of one screen. Its signal ends all that the screen started.

let visit = new AbortController();

export const visitSignal = () => visit.signal;

export function beginVisit() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

/** Go to an address. The one that is shown opens afresh. */
export function go(address = location.hash) {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/** Throws, as a request does, once the signal has aborted. */
export async function sleep(ms, signal) {
  await new Promise((wake) => setTimeout(wake, ms));
  signal.throwIfAborted();
}

export function every(ms, signal, action) {
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
