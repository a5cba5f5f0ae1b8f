// A replay's address holds all that it takes to open it, and never a token.

import { Problem } from "../lib/notices.js";

const DAMAGED = "This address is damaged. Perhaps a part of it was lost in copying.";

/** `setup` is a body for /v1/games whose players are bots. */
export function seedAddress({ game, players, seed, deal, options, layout }) {
  const query = new URLSearchParams({ game, players, seed, deal: deal ?? 0 });
  for (const [name, value] of Object.entries(options ?? {})) {
    if (value !== null) query.set(`options.${name}`, value);
  }
  if (layout) query.set("layout", JSON.stringify(layout));
  return `#/replay/seed?${query}`;
}

export function readSeedAddress(query) {
  const [game, players, seed, deal] = ["game", "players", "seed", "deal"].map((n) => query.get(n));
  const options = [...query]
    .filter(([name]) => name.startsWith("options."))
    .map(([name, value]) => [
      name.slice("options.".length),
      { true: true, false: false }[value] ?? value,
    ]);
  const seats = /^\d+$/.test(players) ? players : players?.split(",");
  try {
    const layout = JSON.parse(query.get("layout"));
    return { game, players: seats, seed, deal, options: Object.fromEntries(options), layout };
  } catch {
    throw new Problem(DAMAGED);
  }
}

/** Deflated, as a record's moves are long and much alike. */
export async function recordAddress(record) {
  const packed = through(new CompressionStream("deflate"), JSON.stringify(record));
  const bytes = Array.from(new Uint8Array(await packed.arrayBuffer()), (n) =>
    String.fromCharCode(n),
  );
  const base64 = btoa(bytes.join(""));
  return `#/replay/record/${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function readRecordAddress(text) {
  try {
    const base64 = text.replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return await through(new DecompressionStream("deflate"), bytes).json();
  } catch {
    throw new Problem(DAMAGED);
  }
}

const through = (stream, data) => new Response(new Blob([data]).stream().pipeThrough(stream));
