// This browser's player, whose key leads to the same games on any device.
import { ignoring, orProblem, request } from "./api.js";
import { recall, remember } from "./memory.js";

let checked;

/** `{id, name, key}`, or null. */
export const player = () => recall("player");

export async function adoptKey(key) {
  const { id, name } = await request("v1/me", { token: key });
  remember("player", { id, name, key });
  checked = key;
}

/** The key, unless there is none, or the server no longer knows it. */
export async function knownKey() {
  const key = player()?.key;
  if (key && key !== checked && (await adoptKey(key).catch(ignoring("unauthorized"))) === null)
    remember("player", null);
  return player()?.key;
}

/** The same, or a new player's. If the server takes no more, games are played without one. */
export async function ownKey() {
  if (await knownKey()) return player().key;
  const body = { name: recall("name")?.trim() || "Guest" };
  const made = await request("v1/players", { body }).catch(orProblem);
  if (made.key && !player()) remember("player", made); // another tab may have been quicker
  return player()?.key;
}
