// hx-swap="morph": changes only what differs, so that focus, the scroll position and a finger on a button all survive.
//
// An element with data-kept is the user's, such as a form, and is left alone. One with data-holds="SELECTOR" keeps
// those items in their places for a while after a tap, so that the tapped one can show what was done.

const HOLD_MS = 8000;
const SETTLE_MS = 600;
const CONTROLS = "button, a.button, a.link";
let tappedAt = -Infinity;

const isHolding = () => Date.now() - tappedAt < HOLD_MS;

function morphChildren(shown, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  const known = new Map();
  for (const child of [...shown.children].filter((each) => each.id)) {
    if (wanted.has(child.id)) known.set(child.id, child);
    else child.remove();
  }

  let next = shown.firstChild;
  for (const node of [...fresh.childNodes]) {
    const alike = node.id ? known.get(node.id) : !next?.id && next;
    const kept = alike?.nodeName === node.nodeName ? alike : node;
    if (kept === next) next = next.nextSibling;
    else shown.insertBefore(kept, next);
    if (!kept.isEqualNode(node)) morph(kept, node);
  }
  while (next) {
    const spare = next;
    next = next.nextSibling;
    spare.remove();
  }
}

function morph(shown, fresh) {
  if (!(shown instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  if ("kept" in shown.dataset) return;
  if (shown.dataset.holds && isHolding()) {
    morphInPlace(shown, fresh);
    return;
  }
  if (shown instanceof HTMLDetailsElement) fresh.open = shown.open;
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  morphChildren(shown, fresh);
}

// A new alert cannot wait, and comes last. One that is over keeps its place, greyed out.
function morphInPlace(shown, fresh) {
  for (const item of shown.querySelectorAll(shown.dataset.holds)) item.inert = !fresh.querySelector(`#${item.id}`);
  for (const item of fresh.querySelectorAll(shown.dataset.holds)) {
    const kept = document.getElementById(item.id);
    if (kept?.matches(".brief")) item.classList.add("brief");
    if (kept) morph(kept, item);
    else if (item.parentNode === fresh) shown.append(item);
  }
}

const topOf = (element) => element.getBoundingClientRect().top;
const topsOf = (elements) => new Map([...elements].map((element) => [element, topOf(element)]));

function update(live, fresh, tapped = null) {
  if (tapped) tappedAt = Date.now();
  const focused = document.activeElement;
  const item = tapped?.closest("article, li[id], #live > [id]");
  const anchors = topsOf([...(item ? [item] : []), ...live.querySelectorAll("li[id]")]);
  const controls = topsOf(live.querySelectorAll(CONTROLS));
  const place = item ? [...item.querySelectorAll(CONTROLS)].indexOf(tapped) : -1;
  morphChildren(live, fresh);

  // What was tapped or is being read stays where it is. At the top of the page, news pushes the rest down.
  const [anchor, top] = [...anchors].find(([each, top]) => each.isConnected && (each === item || top >= 0)) ?? [];
  if (anchor && (item || topOf(live) < 0)) scrollBy(0, topOf(anchor) - top);

  // A finger that is already on its way was aimed at something else.
  for (const [control, now] of topsOf(live.querySelectorAll(CONTROLS))) {
    const hasMoved = !controls.has(control) || Math.abs(now - controls.get(control)) > 8;
    if (hasMoved && now > -100 && now < innerHeight) control.animate({ pointerEvents: ["none", "none"] }, SETTLE_MS);
  }

  const successor = focused === tapped && item?.querySelectorAll(CONTROLS)[place];
  if (document.activeElement !== focused) (document.getElementById(focused.id) || successor || focused).focus({ preventScroll: true });
}

htmx.defineExtension("morph", {
  handleSwap(style, target, fragment) {
    if (style === "morph") update(target, fragment);
    return style === "morph";
  },
});
