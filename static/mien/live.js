// Looks after #live, the part of a page that htmx polls: a screen that has stopped updating must say so.

const STALE_AFTER_MS = 20_000;
const title = document.title;
let heardAt = Date.now();
let lastResponse = null;

const polled = () => document.querySelector("#live[hx-get]");

function showStaleness() {
  const stale = polled() !== null && Date.now() - heardAt > STALE_AFTER_MS;
  document.getElementById("stale").hidden = !stale;
}

function announce() {
  const headline = document.querySelector("#live [data-announce]");
  const announcement = document.getElementById("announcement");
  const text = headline?.textContent.trim() ?? "";
  if (announcement.textContent !== text) announcement.textContent = text;
  const waiting = Number(headline?.dataset.waiting ?? 0);
  document.title = waiting ? `(${waiting}) ${title}` : title;
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.isError) return;
  const sentToSignIn = new URL(detail.xhr.responseURL).pathname !== detail.pathInfo.requestPath;
  if (sentToSignIn) location.reload();
  // Replacing a button while a finger is on it would lose the tap, so swap only when something changed.
  detail.shouldSwap = !sentToSignIn && detail.serverResponse !== lastResponse;
  lastResponse = detail.serverResponse;
  heardAt = Date.now();
  showStaleness();
});

document.addEventListener("htmx:afterSettle", announce);

// A phone that wakes shows what it had when it fell asleep.
document.addEventListener("visibilitychange", () => {
  showStaleness();
  if (!document.hidden && polled()) htmx.trigger(polled(), "wake");
});

setInterval(showStaleness, 1000);
announce();
