// One contest: its live table, which is large enough for a projector, and its games.
import { request } from "../lib/api.js";
import { button, shareField } from "../lib/controls.js";
import { ask } from "../lib/dialog.js";
import { h, update } from "../lib/dom.js";
import { noteOnTicket, ticketFor } from "../lib/memory.js";
import { visibleName } from "../lib/names.js";
import { player } from "../lib/player.js";
import { row, rowsPanel } from "../lib/rows.js";
import { sleep } from "../lib/visit.js";
import { counted, figure, listed, percent } from "../lib/words.js";
import { contestAddress } from "./list.js";
import { breakField, entryForm, goToNextGame } from "./playing.js";

const REFRESH_MS = 1000;
const SHOWN_GAMES = 20; // at first, and more at each asking
const HEADINGS = ["", "Entrant", "Rating", "95% interval", "Won", "Games", "Faults"];

export async function contestScreen({ id, query, rules, signal }) {
  const path = `v1/contests/${id}`;
  const first = await request(path, { signal });
  const { owner, code = query.get("code") } = ticketFor(id);
  const hasEntered = first.table.some((row) => row.player && row.player === player()?.id);
  const isOpen = !first.closed && first.status !== "finished";
  const [board, tools, games] = [h("div"), h("div.row"), new GamesPanel(path, signal)];
  const taking = h("div.stack", isOpen && (hasEntered ? waiting(id) : entryForm(id, code)));

  function draw(contest) {
    update(board, h("p.progress", progress(contest, rules)), standings(contest));
    update(tools, owner && hostButtons(path, owner, contest, draw));
    if (contest.status === "finished") noteOnTicket(id, { finished: true });
    if (contest.closed || contest.status === "finished") taking.replaceChildren();
  }

  async function follow() {
    for (let contest = first; ; contest = await request(path, { signal })) {
      draw(contest);
      await games.catchUp(contest.games_done);
      if (contest.status === "finished") return;
      await sleep(REFRESH_MS, signal);
    }
  }

  follow();
  if (hasEntered && first.status !== "finished") goToNextGame(id, signal);
  const projected = h("section.panel.board", h("h1", h("bdi", visibleName(first.name))), board);
  const enlarge =
    document.fullscreenEnabled && button("Full screen", () => projected.requestFullscreen());
  return h(
    "div.stack.wide",
    projected,
    h(
      "div.pair",
      h(
        "section.panel.stack",
        h("div.row", enlarge, tools),
        owner && isOpen && invitation(id, code),
        taking,
      ),
      games.element,
    ),
  );
}

function progress({ game, status, closed, games, games_done, seats }, rules) {
  const done = games
    ? `${figure(games_done)} of ${counted(games, "game")}`
    : counted(games_done, "game");
  const running = closed ? "Closed: the last games are ending" : "Under way";
  const stage = { open: "Not started yet", running, finished: "Finished" }[status];
  return `${rules.get(game)?.name ?? game} for ${seats} · ${stage} · ${done} played`;
}

function standings({ table, status }) {
  const signed = (rating) => `${rating > 0 ? "+" : ""}${Math.round(rating)}`.replace("-", "−");
  function line({ player: id, name, rating, ci95, win_rate, games, faults, present }, index) {
    const note = !id ? "house" : !present && status !== "finished" && "away";
    const figures =
      games && ci95
        ? [signed(rating), ci95.map(signed).join(" to "), percent(win_rate)]
        : ["–", "", ""];
    return h(
      "tr",
      { class: { own: Boolean(id) && id === player()?.id } },
      h("td", index + 1),
      h("th", { scope: "row" }, h("bdi", visibleName(name)), note && h("small", ` ${note}`)),
      [...figures, figure(games), figure(faults)].map((cell) => h("td", cell)),
    );
  }
  const head = h(
    "thead",
    h(
      "tr",
      HEADINGS.map((title) => h("th", title)),
    ),
  );
  return h(
    "div.standings",
    { tabindex: 0 },
    h("table", { "aria-label": "Standings" }, head, h("tbody", table.map(line))),
  );
}

function hostButtons(path, token, { status, closed }, draw) {
  const post = async (action) => draw(await request(`${path}/${action}`, { token, body: {} }));
  async function close() {
    const warning = h("p", "No more games begin. Those in progress are played to their end.");
    if (await ask("Close this contest?", warning, "Close it")) await post("close");
  }
  return [
    status === "open" &&
      button("Start", () => post("start"), { class: { primary: true }, "data-key": "start" }),
    status !== "finished" && !closed && button("Close the contest", close, { "data-key": "close" }),
  ];
}

function invitation(id, code) {
  const address = new URL(contestAddress(id), location.href);
  const command = `cardfold enter '${address}' mybot.py --code ${code} --name NAME`;
  return [
    shareField(
      "Link for entrants, with the code",
      h("input", { value: `${address}?code=${code}` }),
    ),
    shareField("To enter a bot", h("input", { value: command })),
  ];
}

const waiting = (id) => [
  h("p", "You have entered. Stay on this page, and it takes you to each of your games."),
  breakField(id),
];

/** The finished games, latest first. */
class GamesPanel {
  #panel = rowsPanel("Finished games", "None has ended yet.");
  #more = button("Show earlier games", () => this.#draw((this.#shown *= 5)));
  #games = [];
  #shown = SHOWN_GAMES;

  constructor(path, signal) {
    Object.assign(this, { path, signal, element: this.#panel.element });
    this.element.append(this.#more);
    this.#draw();
  }

  async catchUp(done) {
    while (this.#games.length < done) {
      const path = `${this.path}/games?limit=1000&after=${this.#games.at(-1)?.place ?? 0}`;
      const { games } = await request(path, { signal: this.signal });
      if (!games.length) return;
      this.#games.push(...games);
      this.#draw();
    }
  }

  #draw() {
    const line = ({ id, names, winners, forfeits }) => {
      const named = (seats) => listed(seats.map((seat) => visibleName(names[seat])));
      const notes = [
        named([...names.keys()]),
        forfeits.length > 0 && `${named(forfeits)} forfeited`,
      ];
      return row({
        title: `${named(winners) || "Nobody"} won`,
        notes,
        href: `#/replay/game/${id}`,
        label: "Replay",
      });
    };
    this.#panel.show(this.#games.slice(-this.#shown).reverse().map(line));
    this.#more.hidden = this.#games.length <= this.#shown;
  }
}
