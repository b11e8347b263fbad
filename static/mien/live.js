// Looks after #live, the part of a page that htmx polls: a screen that has stopped updating must say so.

const STALE_AFTER_MS = 20_000;
const title = document.title;
let heardAt = Date.now();
let lastResponse = null;
let pollIsOvertaken = false;
const signedOut = document.getElementById("signed-out");

const polled = () => document.querySelector("#live[hx-get]");

function show() {
  const warning = document.getElementById("stale");
  warning.hidden = polled() === null || Date.now() - heardAt <= STALE_AFTER_MS;

  const headline = document.querySelector("#live [data-announce]");
  const announcement = document.getElementById("announcement");
  const text = headline?.textContent.trim() ?? "";
  if (announcement.textContent !== text) announcement.textContent = text;

  const shown = [signedOut, warning].find((notice) => notice?.hidden === false);
  const news = shown?.dataset.title ?? Number(headline?.dataset.waiting ?? 0);
  const wanted = news ? `(${news}) ${title}` : title;
  if (document.title !== wanted) document.title = wanted;
}

// The page stays, without its residents. The sign-in page could not chime, since nobody has tapped it.
function saySignedOut(event) {
  if (!signedOut) return;
  event.preventDefault();
  for (const each of document.querySelectorAll("#live, main > .notice[role=status]")) each.remove();
  signedOut.hidden = false;
  show();
}

document.addEventListener("signedout", saySignedOut);

document.addEventListener("htmx:beforeRequest", () => (pollIsOvertaken = false));

document.addEventListener("tapped", ({ detail }) => {
  const live = document.querySelector("#live[hx-swap=morph]");
  if (!live || !detail.page.getElementById("live")) return;
  pollIsOvertaken = true; // One that is under way would show the page as it was before the tap.
  update(live, detail.page.getElementById("live"), detail.button);
  [heardAt, lastResponse, detail.isShown] = [Date.now(), null, true];
  show();
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = event;
  const sentToSignIn = new URL(detail.xhr.responseURL).pathname !== detail.pathInfo.requestPath;
  const turnedAway = sentToSignIn || [403, 404].includes(detail.xhr.status);
  if (sentToSignIn && signedOut) saySignedOut(event);
  else if (turnedAway) location.replace(location.pathname + location.search);
  if (detail.isError) return;
  // Replacing a button while a finger is on it would lose the tap, so swap only when something changed.
  detail.shouldSwap = !turnedAway && !pollIsOvertaken && detail.serverResponse !== lastResponse;
  lastResponse = isHolding() ? null : detail.serverResponse;
  heardAt = Date.now();
  show();
});

document.addEventListener("htmx:afterSettle", show);

// A phone that wakes shows what it had when it fell asleep.
document.addEventListener("visibilitychange", () => {
  show();
  if (!document.hidden && polled()) htmx.trigger(polled(), "wake");
});

addEventListener("scroll", () => document.documentElement.classList.toggle("scrolled", scrollY > 240));

setInterval(show, 1000);
show();
