// A browser has six connections to a host, for all its tabs. So only the tab that was used last
// holds a request open, and the others ask now and then. If two claim at once, both give way.

const tabs = new BroadcastChannel("cardfold.long-poll");
let lease = null;

tabs.onmessage = () => lease?.abort();

/** A signal that aborts when another tab takes over, or null if one has. */
export const longPollLease = () => (lease?.signal.aborted ? null : lease?.signal);

/** Take the long poll for this tab, now and whenever it is used, until the signal aborts. */
export function claimLongPoll(signal) {
  function claim() {
    if (document.hidden || longPollLease()) return;
    lease = new AbortController();
    tabs.postMessage("mine");
  }
  for (const type of ["focus", "visibilitychange", "pointerdown", "keydown"]) {
    addEventListener(type, claim, { signal });
  }
  claim();
}
