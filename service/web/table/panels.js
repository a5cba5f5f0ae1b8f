// The rules, beside the table.

import { moduleOf } from "../games/index.js";
import { h } from "../lib/dom.js";
import { houseRules } from "../lib/words.js";

export function rulesPanel(rules, { options, players }, open) {
  const topics = moduleOf(rules.id).howToPlay(options, players.length);
  const topic = ([title, text]) => h("p", h("b", `${title}. `), text);
  const changed = houseRules(rules, options).map((rule) => h("li", rule));
  return h(
    "details.panel",
    { open },
    h("summary", "How to play"),
    h("div.rules", topics.length ? topics.map(topic) : h("p", rules.summary)),
    changed.length > 0 && h("ul.tags", { "aria-label": "House rules" }, changed),
  );
}
