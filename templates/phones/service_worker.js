{% load static %}// Shows Mien's messages while it is closed, and says so when Mien cannot be reached. It stores nothing.

const OFFLINE_PAGE = "{{ offline_page|escapejs }}";
const UNREADABLE = { title: "Mien", text: "{{ unreadable|escapejs }}", path: "/", tag: "other" };
const ICONS = { icon: "{% static 'mien/app/icon-192.png' %}", badge: "{% static 'mien/app/badge.png' %}" };
// The icon and a message open these. Other pages, such as an export, may rightly take longer.
const OPENED_IN_A_HURRY = /^\/($|(ward|alerts|rechecks|faults|test-alert)\/)/;
const [PATIENCE_MS, RECEIPT_WAITS_MS] = [10_000, [0, 3000, 7000]];

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// Safari ends the subscription if a push shows nothing. So each shows something, whatever is wrong with it.
async function show(message) {
  const earlier = await registration.getNotifications({ tag: message.tag }).catch(() => []);
  // Messages can overtake each other. Old news must not hide a newer call.
  const newer = message.quiet && earlier.find(({ data }) => Date.parse(data?.at) > Date.parse(message.at));
  const shown = newer ? newer.data : message;
  // An iPhone does not replace a notification by its tag.
  for (const each of earlier) each.close();
  await registration.showNotification(shown.title, {
    ...ICONS,
    body: shown.text,
    tag: shown.tag,
    data: shown,
    requireInteraction: !shown.quiet,
    ...(message.quiet ? { silent: true } : { silent: false, renotify: true, vibrate: [400, 200, 400, 200, 400] }),
  });
}

// A phone that has just woken may not have its Wi-Fi yet.
async function confirm({ receipt }) {
  for (const ms of receipt ? RECEIPT_WAITS_MS : []) {
    await wait(ms);
    const options = { method: "POST", credentials: "omit", signal: AbortSignal.timeout(5000) };
    if ((await fetch(receipt, options).catch(() => null))?.ok) return;
  }
}

function read(data) {
  try {
    return { ...UNREADABLE, ...data.json() };
  } catch {
    return UNREADABLE;
  }
}

let showing = Promise.resolve(); // One at a time, since a phone that was off gets several at once.

addEventListener("push", (event) => {
  const message = read(event.data);
  showing = showing.catch(() => null).then(() => show(message));
  event.waitUntil(showing.then(() => confirm(message)));
});

async function open(path) {
  const address = new URL(path, location.origin).href;
  // Only a window that shows it already. Another may hold a note that someone is typing.
  const there = (await clients.matchAll({ type: "window" })).find(({ url }) => url === address);
  const isStale = path === "{% url 'faults' %}"; // That page does not refresh itself, so it lacks the new fault.
  return there && !isStale ? there.focus() : clients.openWindow(address);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data.path));
});

// Away from the home's network, a request to its address can hang for minutes.
async function pageFor(request) {
  const givenUp = OPENED_IN_A_HURRY.test(new URL(request.url).pathname) ? [wait(PATIENCE_MS)] : [];
  const response = await Promise.race([fetch(request).catch(() => null), ...givenUp]);
  const isFromMien = response && ![502, 504].includes(response.status);
  const headers = { "Content-Type": "text/html; charset=utf-8", "Cache-Control": "no-store" };
  return isFromMien ? response : new Response(OFFLINE_PAGE, { status: 503, headers });
}

addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate" && event.request.method === "GET") event.respondWith(pageFor(event.request));
});
