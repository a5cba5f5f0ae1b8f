// Telling the user things: problems and lost contact for the eye, and news for screen readers.

import { h, update } from "./dom.js";
import { inWords } from "./words.js";

const MOST_ANNOUNCEMENTS = 8;

const [alert, contact] = ["#problem", "#contact"].map((id) => document.querySelector(id));
const troubles = new Map(); // by request

/** A failure whose message is meant for the user. `report` is the API's, if it refused. */
export class Problem extends Error {
  constructor(message, report = {}) {
    super(forPeople(message));
    Object.assign(this, { code: report.code, status: report.status, report });
  }
}

/** The API names its fields, and counts moves and players from 0. */
function forPeople(message) {
  const counting = (_, item, index) => `${inWords(item)} ${Number(index) + 1}`;
  return message
    .replace(/^(Move) (\d+)(?= cannot)/, counting)
    .replace(/\b(move|player)s\.(\d+)/g, counting)
    .replace(/(?<=(Move|Player) \d+)\.(?=[a-z])/g, ", ")
    .replace(/^options\.(?=\w+:)/, "")
    .replace(/^[a-z_]+(?=:)/, inWords);
}

/** A screen from which there is only the way back. */
export function lastWords(title, text, href = "#/", label = "Back to the games") {
  const back = h("p", h("a.button", { href }, label));
  return h("section.panel.narrow", h("h1", title), h("p", text), back);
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

export const hasContact = () => !troubles.size;

export function announce(text) {
  const announcer = document.querySelector("#announcer");
  announcer.append(h("p", text));
  if (announcer.children.length > MOST_ANNOUNCEMENTS) announcer.firstChild.remove();
}
