// Each game's module has the same exports, and nothing else on the page knows a game's rules:
//
//   MOVES, HEADLINES, PAUSES   event types: moves, news for the caption, and ms to dwell on each
//   evolve, toMove             the fold, which gives the very `state` and `to_move` of the API
//   describe, verdict, prompt  what happened and why; how it ended; what to do now
//   howToPlay                  the rules for a newcomer, with a table's options
//   centre, spot, holding      the table's middle; what a seat has laid; what it holds
//   standing, score            a seat's line on its plate; the result's columns
//   MEASURE, OPEN_MEASURE      a replay's chart: of what all can see; if another, with open cards
//   MAY_PASS, COMBINES         only where a move can be declined, or have several cards
//   moveLabel, stage, isOut    the button for a move; "Day 5"; only where a seat can drop out
//   sequel                     for an analysis: what came of a move, if its headline does not say
//   cover                      the cards that stand for the game
//   TITLES, isTooLong          for a simulation: its figures' names; an example too long to replay
//
// A house rule gets its game's module. Any other game gets `plain.js`, or with piles of the kit
// `kit.js`. Those have no fold, and have these instead:
//
//   LISTS_MOVES                a button for each move that the picked cards, if any, fit
//   handOf, drawCard           the cards to pick from, and how one looks
//   USUAL_PAUSE, aftermath     ms for any event; what else there is to see at the end
//
// Colours and sizes are in `games.css`.

import { kitModule } from "./kit.js";
import { plainModule } from "./plain.js";
import * as twelve_days_of_christmas from "./twelve-days-of-christmas.js";
import * as twelve_days from "./twelve-days.js";
import * as war from "./war.js";

const MODULES = new Map(Object.entries({ war, twelve_days, twelve_days_of_christmas }));

const UNKNOWN = plainModule({ move_events: [], by_seat: [] });

export const moduleOf = (game) => MODULES.get(game) ?? UNKNOWN;

const houseRule = (base, CLOTH) => ({ ...base, CLOTH, IS_HOUSE_RULE: true, howToPlay: () => [] });

/** Gives each game of the server's that has no module one. */
export function learnGames(games) {
  for (const { id, drawing } of games.filter(({ id }) => !MODULES.has(id))) {
    const base = MODULES.get(drawing.table_of);
    const own = Object.keys(drawing.piles).length ? kitModule : plainModule;
    MODULES.set(id, base ? houseRule(base, drawing.table_of) : own(drawing));
  }
}
