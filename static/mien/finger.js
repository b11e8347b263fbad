// A finger in a glove taps twice. For a moment after a tap, a shield covers that spot, also on the next page, so that
// the second tap cannot press whatever has come to be there.
{
  const DOUBLE_TAP_MS = 700;

  const cover = ({ x, y, at }) => {
    const left = at + DOUBLE_TAP_MS - Date.now();
    if (left <= 0 || left > DOUBLE_TAP_MS) return;
    const shield = Object.assign(document.createElement("div"), { className: "shield" });
    Object.assign(shield.style, { left: `${x}px`, top: `${y}px` });
    document.body.append(shield);
    shield.animate(null, left).finished.then(() => shield.remove());
  };

  // Menus, and the arrows that page through days, are tapped quickly on purpose. A key press has no `detail`.
  document.addEventListener("click", ({ target, detail, clientX, clientY }) => {
    if (!detail || !target.closest("button, a") || target.closest("nav")) return;
    const tap = { x: clientX, y: clientY, at: Date.now() };
    sessionStorage.setItem("tap", JSON.stringify(tap));
    cover(tap);
  });

  const last = JSON.parse(sessionStorage.getItem("tap"));
  if (last) cover(last);
}
