// Playing in a contest by hand: one game at a time, with the page going from each to the next.
import { request } from "../lib/api.js";
import { field, form } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { knownKey, ownKey } from "../lib/player.js";
import { go, sleep } from "../lib/visit.js";
import { nameField } from "../play/name-field.js";
import { gameAddress } from "../play/start.js";
import { contestAddress } from "./list.js";

const WAIT_SECONDS = 10;

const isOnABreak = (id) => Boolean(recall(`break.${id}`));

async function enter(id, body) {
  await request(`v1/contests/${id}/entrants`, { token: await ownKey(), body });
}

export function entryForm(id, code) {
  const name = nameField();
  const given = h("input", {
    name: "entry_code",
    value: code,
    required: true,
    autocomplete: "off",
  });
  async function submit() {
    await enter(id, { entry_code: given.value, name: name.read() ?? "", at_once: 1 });
    go();
  }
  return form(
    submit,
    name.element,
    field("Entry code", given),
    h("div.row", h("button.primary", "Enter and play by hand")),
  );
}

export function breakField(id) {
  async function onchange({ target }) {
    await enter(id, { at_once: target.checked ? 0 : 1 });
    remember(`break.${id}`, target.checked);
  }
  const box = h("input", { type: "checkbox", checked: isOnABreak(id), onchange });
  return field("Take a break", box, "You get no new game meanwhile.");
}

/** Waiting is what has an entrant seated. It ends at the table, but for the game `shown`. */
export async function goToNextGame(id, signal, shown) {
  const [token, skipped] = [await knownKey(), new Set([shown].filter(Boolean))];
  while (token) {
    const path = `v1/me/turns?wait=${WAIT_SECONDS}&skip=${[...skipped].slice(0, 100)}`;
    const { views } = await request(path, { token, signal, seconds: WAIT_SECONDS });
    const next = views.find(({ contest }) => contest === id);
    if (next) return go(gameAddress(next.id));
    for (const view of views) skipped.add(view.id);
    await sleep(250, signal);
  }
}

/** Beside a contest's game. */
export function contestPanel(game, signal) {
  const { contest, seat, id, status } = game.view;
  const isPlaying = seat !== null && status !== "finished";
  if (isPlaying) afterItsEnd(game, signal).then(() => goToNextGame(contest, signal, id));
  return h(
    "section.panel.stack",
    h("a", { href: contestAddress(contest) }, "The contest’s table"),
    isPlaying && breakField(contest),
  );
}

async function afterItsEnd(game, signal) {
  while (!game.isDecided && !game.view.forfeits.includes(game.view.seat)) await sleep(500, signal);
  await sleep(Math.min(4000, 200 * game.view.move_seconds), signal); // to see how it came out
}
