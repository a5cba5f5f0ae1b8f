// A button's action can be over, and another button in its place, before a double click is.

const DOUBLE_MS = 300; // for touch screens that do not count taps
const NEAR = 20;

let last;

/** The second half is dropped, unless both fell on a button that is marked `data-repeats`. */
function onClick(event) {
  const { target, detail, timeStamp, x, y } = event;
  const [first, repeats] = [last, target.hasAttribute("data-repeats")];
  last = detail && target.matches("button[type], form button") && { timeStamp, x, y, repeats };
  if (!first || !last || (repeats && first.repeats)) return;
  const isSoon = timeStamp - first.timeStamp < DOUBLE_MS;
  if (detail > 1 || (isSoon && Math.hypot(x - first.x, y - first.y) < NEAR)) drop(event);
}

function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreDoubleClicks() {
  addEventListener("click", onClick, true);
  addEventListener("input", () => (last = null), true); // a click after typing is a new act
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && drop(event),
    true,
  );
}
