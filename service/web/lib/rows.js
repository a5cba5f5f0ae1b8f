// Lists of games and simulations, each with a link.

import { h, update } from "./dom.js";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const when = (time) => WHEN.format(time);

/** `notes` are lines below the title. */
export function row({ title, badge, notes, href, label }) {
  const lines = notes.filter(Boolean).map((note) => h("small", note));
  const text = h("div", h("b", title, badge && [" ", h("mark", badge)]), lines);
  return h("li", { "data-key": href }, text, h("a.button", { href }, label));
}

/** `{element, show}`. Without rows it says `otherwise`, or without that it is hidden. */
export function rowsPanel(title, otherwise) {
  const list = h("ul.rows");
  const element = h("section.panel", { "aria-label": title }, h("h2", title), list);
  element.hidden = !otherwise;
  function show(rows) {
    element.hidden = !rows.length && !otherwise;
    update(list, rows.length ? rows : h("li.quiet", otherwise));
  }
  return { element, show };
}
