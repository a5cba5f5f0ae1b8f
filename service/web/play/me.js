// Taking one's games to another device, by a link or by the key.
import { request } from "../lib/api.js";
import { button, field, form, shareField } from "../lib/controls.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { adoptKey, knownKey, player } from "../lib/player.js";
import { go } from "../lib/visit.js";

const KEY = /cf_\w{32}_[\w-]{32}/;

export async function meScreen({ id: linked }) {
  if (linked) {
    history.replaceState(null, "", "#/me"); // so that the key stays out of the history
    await become(linked);
  }
  const key = await knownKey();
  const given = h("input", { name: "key", required: true, autocomplete: "off" });
  return h(
    "section.panel.narrow.stack",
    h("h1", "Your games, anywhere"),
    key ? ownLinks(key) : h("p.quiet", "You get a link for other devices with your first game."),
    form(
      () => become(given.value),
      h("div.share", field("A key or link from another device", given), h("button", "Use it")),
    ),
  );
}

function ownLinks(key) {
  async function replace() {
    const warning = h(
      "p",
      "Your other devices are then shut out, until you give them the new one.",
    );
    if (!(await ask("Get a new key?", warning, "Replace it"))) return;
    await adoptKey((await request("v1/me/key", { token: key, body: {} })).key);
    go();
  }
  return [
    h("p", "Open this link on another device. Whoever has it, or the key, can play as you."),
    shareField("Your link", h("input", { value: new URL(`#/me/${key}`, location.href) })),
    shareField("Your key", h("input", { value: key })),
    h("div.row", button("Get a new key", replace)),
  ];
}

/** A link from a stranger must not put their player in the place of one's own unasked. */
async function become(text) {
  const [key] = text.match(KEY) ?? [text.replace(/[^\w-]/g, "")];
  const { id, name } = await request("v1/me", { token: key || "none" });
  const warning = h("p", "This browser has another player. New games will belong to this one.");
  const isOther = (await knownKey()) && player().id !== id;
  if (isOther && !(await ask(`Play as ${name}?`, warning, "Switch"))) return;
  await adoptKey(key);
  go("#/");
}
