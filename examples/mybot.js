// A bot in JavaScript, for both games that have choices. It reads a line, and writes a line.
//
// cardfold simulate twelve_days --players 'exec:node examples/mybot.js,random,random'

// Whether node takes this file for a module or not, `import()` works.
import("node:readline").then(async ({ createInterface }) => {
  for await (const line of createInterface({ input: process.stdin })) {
    const { view, random } = JSON.parse(line);
    console.log(JSON.stringify(choose(view, random))); // anything else goes to console.error
  }
});

function choose({ game, state, legal_moves: moves }, random) {
  const worth = game === "twelve_days" ? (move) => twelveDays(state, move.card) : shed;
  const most = Math.max(...moves.map(worth));
  const best = moves.filter((move) => worth(move) === most);
  return best[random % best.length]; // the seed fixes `random`, so the games replay exactly
}

// Spend low cards on rich gifts. Otherwise part with a high card that makes no majority.
function twelveDays({ phase, on_offer: gifts, hand }, card) {
  if (phase === "bid" && gifts.reduce((sum, gift) => sum + gift, 0) >= 7) return -card;
  return card - 4 * hand.filter((held) => held === card).length;
}

function shed(move) {
  return move.cards?.length ?? 0;
}
