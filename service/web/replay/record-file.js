import { Problem } from "../lib/notices.js";

const MOST_BYTES = 1024 * 1024; // the API's limit on a body, with room for UTF-16 and indents

/** A record, whichever editor saved it. The API checks what is in it. */
export async function readRecord(file) {
  if (file.size > MOST_BYTES) throw new Problem(`${file.name} is too large to be a record.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = textOf(bytes);
  if (text === null) throw new Problem(`${file.name} is not a record: it is not UTF-8 text.`);
  if (!text.trim()) throw new Problem(`${file.name} is empty.`);
  let record;
  try {
    record = JSON.parse(text, keepLongSeed);
  } catch (error) {
    throw new Problem(`${file.name} is not JSON: ${error.message}`);
  }
  if (!record?.game) throw new Problem(`${file.name} is not a record: it names no game.`);
  return record;
}

function textOf(bytes) {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    return /[\0-\b]/.test(text) ? null : text;
  } catch {
    return null;
  }
}

/** A seed may be an integer of any length, which a double would round to another game's. */
function keepLongSeed(key, value, { source } = {}) {
  return key === "seed" && /^-?\d{16,}$/.test(source) ? source : value;
}

/** By the byte-order mark, which the decoder drops, or by the zero half of the first character. */
function encodingOf([first, second]) {
  if (first === 0xfe || first === 0) return "utf-16be";
  return first === 0xff || second === 0 ? "utf-16le" : "utf-8";
}
