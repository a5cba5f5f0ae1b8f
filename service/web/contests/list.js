// Making a contest, and finding one.
import { request } from "../lib/api.js";
import { field, form, numberInput, typed } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { keepTicket, tickets } from "../lib/memory.js";
import { knownKey } from "../lib/player.js";
import { row, rowsPanel } from "../lib/rows.js";
import { anyGameFields, grid } from "../lib/setup-fields.js";
import { go } from "../lib/visit.js";
import { counted, inWords } from "../lib/words.js";

export const contestAddress = (id) => `#/contest/${id}`;

export async function contestsScreen({ rules, signal }) {
  const own = rowsPanel("Your contests");
  const listed = rowsPanel("Listed contests", "There is none. A host can also just share a link.");
  const token = await knownKey();
  const entered = token ? (await request("v1/me", { token, signal })).contests : [];
  const hosted = tickets().filter(({ contest }) => contest);
  const link = (id, title, note) =>
    row({ title, notes: [note], href: contestAddress(id), label: "Open" });
  own.show([
    ...hosted.map(({ id, contest }) => link(id, contest, "You are the host")),
    ...entered
      .filter(({ id }) => !hosted.some((ticket) => ticket.id === id))
      .map(({ id, name, status }) => link(id, name, inWords(status))),
  ]);
  const about = ({ game, status, entrants }) =>
    `${rules.get(game)?.name ?? game} · ${inWords(status)} · ${counted(entrants, "entrant")}`;
  const { contests } = await request("v1/contests", { signal });
  listed.show(contests.map((contest) => link(contest.id, contest.name, about(contest))));
  return h(
    "div.stack.wide",
    h("h1", "Contests"),
    h("div.pair", newContest(rules), h("div.stack", own.element, listed.element)),
  );
}

function newContest(rules) {
  const name = h("input", { name: "name", required: true, maxlength: 64 });
  const setup = anyGameFields(rules, {}, { kinds: [] });
  const games = numberInput("games", 100, "No end");
  const seconds = numberInput("move_seconds", 30);
  const house = h("input", { name: "house", value: "random" });
  const listed = h("input", { type: "checkbox" });

  async function create() {
    const { game, players, options } = setup.read();
    const body = {
      ...{ name: name.value, game, seats: players.length, options, listed: listed.checked },
      ...{
        games: typed(games),
        move_seconds: typed(seconds),
        house: house.value.match(/[^\s,]+/g),
      },
    };
    const { id, owner_token, entry_code } = await request("v1/contests", { body });
    keepTicket(id, { contest: name.value, owner: owner_token, code: entry_code });
    go(contestAddress(id));
  }

  return h(
    "section.panel",
    h("h2", "Host a contest"),
    form(
      create,
      field("Name", name),
      setup.element,
      grid(
        field("Games", games, "Without a number, it runs until you close it."),
        field("Seconds for a move", seconds, "Three late moves forfeit a game."),
      ),
      field("House bots", house, "Such as “greedy, random”. They fill tables, and are rated too."),
      field("List it here", listed, "Entering still takes its code."),
      h("div.row", h("button.primary", "Make the contest")),
    ),
  );
}
