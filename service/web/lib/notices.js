// Telling the user things: problems and lost contact for the eye, and news for screen readers.

import { h, update } from "./dom.js";
import { inWords } from "./words.js";

const MOST_ANNOUNCEMENTS = 8;

const [alert, contact] = ["#problem", "#contact"].map((id) => document.querySelector(id));
const troubles = new Map(); // by request

/** A failure whose message is meant for the user. `report` is the API's, if it refused. */
export class Problem extends Error {
  constructor(message, report = {}) {
    super(message.replace(/^options\.(?=\w+:)/, "").replace(/^[a-z_]+(?=:)/, inWords));
    Object.assign(this, { code: report.code, status: report.status, report });
  }
}

/** Over the top of the page, or in a form, where it stands above the buttons. */
export function showProblem(message, form) {
  if (form) form.lastElementChild.before(alert);
  else contact.after(alert);
  const dismiss = !form && h("button", { onclick: dismissProblem }, "Dismiss");
  update(alert, h("p", message), dismiss);
}

export function dismissProblem() {
  alert.replaceChildren();
  contact.after(alert);
  for (const control of document.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
}

/** The notice stands for as long as any request has trouble. Null ends this one's. */
export function noteContact(request, trouble) {
  if (trouble) troubles.set(request, trouble);
  else troubles.delete(request);
  update(contact, [...troubles.values()].at(-1));
}

export function announce(text) {
  const announcer = document.querySelector("#announcer");
  announcer.append(h("p", text));
  if (announcer.children.length > MOST_ANNOUNCEMENTS) announcer.firstChild.remove();
}
