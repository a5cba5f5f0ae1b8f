import { field } from "./controls.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { remember } from "./memory.js";

/** Ask for the server's API key, and remember it. Resolves to whether one was given. */
export async function askForKey(wasRefused) {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const given = await ask(
    wasRefused ? "That key was not accepted" : "This server needs a key",
    field("API key", input, "Whoever runs the server has it. This browser will remember it."),
    "Use this key",
  );
  if (given) remember("key", input.value.trim());
  return given;
}
