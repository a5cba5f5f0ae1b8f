// What this browser remembers. Tokens live here, so that no address has to carry them.

const PREFIX = "cardfold.";
const MOST_TICKETS = 500; // but one that is still in play is never dropped
const unsaved = new Map(); // where storage is blocked or full, things last until a reload

export function recall(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}

/**
 * One for each game and simulation, newest first: `{id, at, token, owner, finished}`. A game's also
 * has `game`, the `key` to join with, the body while `joining`, the game that a rematch `follows`,
 * and whether the page `repeats` its only move.
 */
export const tickets = () => recall("tickets") ?? [];

export const ticketFor = (id) => tickets().find((ticket) => ticket.id === id) ?? {};

/** A ticket keeps the date and the place that it first got. */
export function keepTicket(id, fields) {
  if (ticketFor(id).id) return noteOnTicket(id, fields);
  const isInPlay = ({ token, owner, joining, finished }) =>
    (token || owner || joining) && !finished;
  const kept = tickets().filter((other, index) => index < MOST_TICKETS || isInPlay(other));
  remember(
    "tickets",
    [{ at: Date.now(), ...fields, id }, ...kept].sort((a, b) => b.at - a.at),
  );
}

/** Add to a ticket, if there is one. */
export function noteOnTicket(id, fields) {
  const all = tickets();
  const index = all.findIndex((ticket) => ticket.id === id);
  const isNews =
    index >= 0 && Object.keys(fields).some((name) => all[index][name] !== fields[name]);
  if (isNews) remember("tickets", all.with(index, { ...all[index], ...fields }));
}
