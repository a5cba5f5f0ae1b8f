import { field, typed } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";

/** The player's name. It is remembered for later games, but each tab sends what it shows. */
export function nameField() {
  const input = h("input", {
    name: "name",
    value: recall("name"),
    maxlength: 64,
    autocomplete: "nickname",
  });
  input.oninput = () => remember("name", typed(input));
  return { element: field("Your name", input), read: () => typed(input) };
}
