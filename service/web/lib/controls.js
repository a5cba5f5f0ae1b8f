// The controls that several screens use.

import { h } from "./dom.js";
import { Problem, announce, dismissProblem, showProblem } from "./notices.js";

const COPIED_MS = 2000;

let lastId = 0;

export function field(label, control, hint) {
  const id = (control.id = `field-${++lastId}`);
  if (hint) control.setAttribute("aria-describedby", `${id}-hint`);
  return h(
    "div.field",
    { class: { check: control.type === "checkbox" } },
    h("label", { for: id }, label),
    control,
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}

/** `choices` are pairs of a value and its label. */
export function select(choices, chosen, attributes = {}) {
  const option = ([value, label]) =>
    h("option", { value: String(value), selected: String(value) === String(chosen) }, label);
  return h("select", attributes, choices.map(option));
}

/** Text, not type=number: that would turn a typo into an empty field, where the API explains it. */
export const numberInput = (name, value, placeholder) =>
  h("input", { name, inputmode: "numeric", value, placeholder });

/** What was typed, or null, which the API takes for a field left out. */
export const typed = (input) => input.value || null;

/** Without an action it is off, but can keep the focus, as a disabled button could not. */
export function button(label, action, attributes = {}) {
  const onclick = action ? oneAtATime(action) : null;
  return h("button", { type: "button", "aria-disabled": !action, onclick, ...attributes }, label);
}

export const primaryButton = (label, action) => button(label, action, { class: { primary: true } });

/** A control's `name` is its field in the API, by which a refusal finds it. */
export function form(action, ...children) {
  const submit = oneAtATime(action);
  const onsubmit = (event) => {
    event.preventDefault();
    submit().catch((error) => showRefusal(error, element));
  };
  const element = h("form.stack", { onsubmit }, children);
  return element;
}

/** Marks the fields at fault, and calls them by their labels. */
function showRefusal(error, form) {
  if (!(error instanceof Problem) || !form.isConnected) throw error;
  const faults = Object.entries(error.report.errors ?? {}).flatMap(([path, messages]) => {
    const control = [...form.elements].find(({ name }) => `.${path}`.endsWith(`.${name}`));
    return control
      ? { control, text: `${control.labels[0].textContent}: ${messages.join(" ")}` }
      : [];
  });
  showProblem(faults.map(({ text }) => text).join(" ") || error.message, form);
  for (const { control } of faults.reverse()) {
    control.ariaInvalid = true;
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  }
}

/** So that a double click starts one game. */
function oneAtATime(action) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    dismissProblem();
    try {
      await action();
    } finally {
      busy = false;
    }
  };
}

/** An address to pass on, with a button that copies it. */
export function shareField(label, input) {
  input.readOnly = true;
  const copy = button("Copy", async () => {
    input.select();
    try {
      await navigator.clipboard.writeText(input.value);
    } catch {
      document.execCommand("copy"); // the clipboard API needs a secure context, and permission
    }
    announce("Copied.");
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), COPIED_MS);
  });
  return h("div.share", field(label, input), copy);
}

export function saveJson(filename, value) {
  const file = new Blob([JSON.stringify(value, null, 1)], { type: "application/json" });
  const href = URL.createObjectURL(file);
  h("a", { href, download: filename }).click();
  URL.revokeObjectURL(href);
}
