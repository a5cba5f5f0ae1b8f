// The simulations that were started in this browser.

import { orProblem, request } from "../lib/api.js";
import { noteOnTicket, tickets } from "../lib/memory.js";
import { row, rowsPanel, when } from "../lib/rows.js";
import { sleep } from "../lib/visit.js";
import { inWords } from "../lib/words.js";
import { isUnderWay, progressInWords, runsAddress, runTags } from "./run.js";

const REFRESH_MS = 2000;

/** Each opens beside the last of those `shown`. */
export function ownRunsPanel(rules, shown, signal) {
  const panel = rowsPanel("Your simulations");
  const runs = new Map(); // a Problem for one that cannot be shown

  function runRow(run) {
    const href = runsAddress([...shown.filter((id) => id !== run.id).slice(-1), run.id]);
    const state = `${inWords(run.status)}: ${progressInWords(run)} · ${when(Date.parse(run.created_at))}`;
    const notes = [runTags(run, rules.get(run.game)).join(" · "), state];
    const label = shown.length && !shown.includes(run.id) ? "Compare" : "Show";
    return row({ title: rules.get(run.game).name, notes, href, label });
  }

  async function watch() {
    for (; ; await sleep(REFRESH_MS, signal)) {
      const ids = tickets().flatMap(({ id, game, owner }) => (owner && !game ? id : []));
      for (const id of ids.filter((id) => !runs.has(id) || isUnderWay(runs.get(id)))) {
        const run = await request(`v1/simulations/${id}`, { signal }).catch(orProblem);
        runs.set(id, run);
        if (run.game ? !isUnderWay(run) : run.code === "not_found")
          noteOnTicket(id, { finished: true });
        const known = ids.map((id) => runs.get(id)).filter((run) => rules.has(run?.game));
        panel.show(known.sort((a, b) => isUnderWay(b) - isUnderWay(a)).map(runRow));
      }
    }
  }

  watch();
  return panel.element;
}
