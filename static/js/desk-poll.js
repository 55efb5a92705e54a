// Asks now and then whether orders have come, changed or gone. It rests while the tab is hidden.

const EVERY_MS = 20_000;
const AGAIN_MS = 2_000;
const poller = document.getElementById("desk-poll");
let askedAbout = null;

function poll() {
  if (document.hidden) return;
  askedAbout = document.getElementById("desk-state");
  poller.dispatchEvent(new Event("poll"));
}

// An answer about a desk that has moved on since would put old news over new.
poller.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!askedAbout?.isConnected) detail.shouldSwap = false;
  // htmx drops the answer to a link that has been replaced meanwhile.
  if (document.querySelector(".htmx-request:not(#desk-poll)")) {
    detail.shouldSwap = false;
    setTimeout(poll, AGAIN_MS);
  }
});

setInterval(poll, EVERY_MS);
document.addEventListener("visibilitychange", poll);
