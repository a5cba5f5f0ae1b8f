// The table itself, for live games and replays alike. The viewer sits at the bottom.

import { h } from "../lib/dom.js";
import { range } from "../lib/lists.js";
import { visibleName } from "../lib/names.js";
import { headline } from "./story.js";

/**
 * The last of `scenes`, with the news of those before it. A live game adds the `hand` to pick
 * from and the `controls` below it, and at the end what stands `belowScore`. A replay
 * may add a `note`.
 */
export function felt(scenes, { hand, controls, belowScore, note } = {}) {
  const scene = scenes.at(-1);
  const { players, near, rules, result } = scene;
  const goingLeft = range(1, players.length - 1).map((step) => (near + step) % players.length);
  const others = goingLeft.map((seat) => seatArea(scene, seat));
  const flags = { over: Boolean(result), open: scene.open };
  return h(
    "div.felt",
    { "data-game": scene.cloth, "data-seats": players.length, class: flags },
    h("div.far", others),
    h(
      "div.middle",
      !result && h("div.centre", rules.centre(scene)),
      h("p.caption", headline(scenes)),
      note,
      result && [scoreboard(scene), rules.aftermath?.(scene), belowScore],
    ),
    h("div.near", seatArea(scene, near, hand)),
    h("div.controls", controls),
  );
}

function seatArea(scene, seat, hand) {
  const { rules, names, to_move, result } = scene;
  const flags = { "to-move": to_move.includes(seat), winner: result?.winners.includes(seat) };
  return h(
    "section.seat",
    { "aria-label": names[seat], "data-seat": seat, class: flags },
    plate(scene, seat),
    h("div.holding", hand ?? rules.holding(scene, seat)),
    !result && h("div.spot", rules.spot(scene, seat)),
  );
}

function plate(scene, seat) {
  const player = scene.players[seat];
  const isNamed = visibleName(player.name);
  const role = player.kind === "human" ? seat === scene.you && "you" : `${player.kind} bot`;
  return h(
    "div.plate",
    avatar(player, seat),
    h("span.name", h("bdi", displayName(scene, seat)), isNamed && role && h("small", ` ${role}`)),
    scene.autoplay[seat] && h("small.stand-in", "bot plays"),
    h("small.standing", scene.rules.standing(scene, seat)),
    scene.to_move.includes(seat) && h("span.unseen", "To move"),
  );
}

export function avatar({ name }, seat) {
  const [initial] = visibleName(name) ?? [seat + 1];
  return h("span.avatar", { "aria-hidden": true }, initial);
}

function displayName({ players, names, you }, seat) {
  return seat === you && !visibleName(players[seat].name) ? "You" : names[seat];
}

function scoreboard(scene) {
  const { rules, players, result } = scene;
  const columns = rules.score(result, players.length);
  const headings = ["Player", ...Object.keys(columns)].map((title) => h("th", title));
  const row = (_, seat) =>
    h(
      "tr",
      { class: { winner: result.winners.includes(seat) } },
      h("th", { scope: "row" }, h("bdi", displayName(scene, seat))),
      Object.values(columns).map((bySeat) => h("td", bySeat[seat])),
    );
  return h(
    "table.score",
    { "aria-label": "Final score", tabindex: -1, "data-heir": true },
    h("thead", h("tr", headings)),
    h("tbody", players.map(row)),
  );
}
