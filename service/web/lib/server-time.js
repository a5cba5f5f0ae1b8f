// The server's clock, from the Date of its replies. The device's own may be set to anything.

const STEP_MS = 3000; // a reply that is this much earlier than expected: a clock was put back

let offset = -Infinity;

/** A Date is cut to the second and takes time to arrive, so the latest reading is the truest. */
export function noteDate(header) {
  const reading = Date.parse(header) - performance.now();
  if (reading > offset || reading < offset - STEP_MS) offset = reading;
}

export const serverTime = () => (Number.isFinite(offset) ? offset + performance.now() : Date.now());
