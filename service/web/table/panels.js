// The rules, beside the table.

import { moduleOf } from "../games/index.js";
import { orProblem, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { houseRules } from "../lib/words.js";

/** The game's own text, once it has come. */
function fullRules({ id, summary }) {
  const element = h("div", h("p", summary));
  const paragraph = (text) =>
    h("p", { class: { lines: /^[|\d-]/.test(text) } }, text.replace(/^#+ /, ""));
  request(`v1/rules/${id}`)
    .then(({ text }) => text && element.replaceChildren(...text.split(/\n\s*\n/).map(paragraph)))
    .catch(orProblem);
  return element;
}

export function rulesPanel(rules, { options, players }, open) {
  const topics = moduleOf(rules.id).howToPlay(options, players.length);
  const topic = ([title, text]) => h("p", h("b", `${title}. `), text);
  const changed = houseRules(rules, options).map((rule) => h("li", rule));
  return h(
    "details.panel",
    { open },
    h("summary", "How to play"),
    h("div.rules", topics.length ? topics.map(topic) : fullRules(rules)),
    changed.length > 0 && h("ul.tags", { "aria-label": "House rules" }, changed),
  );
}
