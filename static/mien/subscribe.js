// The page "This phone": says what the phone still needs, and subscribes it. It follows installed.js.
{
  const form = document.getElementById("subscribe");
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const isIos = /iPhone|iPad/.test(navigator.userAgent) || (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
  const key = Uint8Array.from(atob(form.dataset.key.replace(/-/g, "+").replace(/_/g, "/")), (each) => each.charCodeAt(0));
  let isUnderWay = false;

  const say = (need) => {
    for (const notice of document.querySelectorAll("[data-need]")) notice.hidden = notice.dataset.need !== need;
    if (need === "certificate") document.getElementById("certificate")?.setAttribute("open", "");
  };

  const lacking = () => {
    if (!isSecureContext) return "https";
    if (isIos && !isInstalled) return "home-screen";
    if (!(navigator.serviceWorker && window.PushManager && window.Notification)) return "browser";
    return Notification.permission === "denied" ? "permission" : null;
  };

  // A browser lets people go past its warning about a certificate, but then runs no service worker.
  const causeOf = (error) => ({ SecurityError: "certificate", NotAllowedError: "permission" })[error.name] ?? "connection";

  const subscribe = async () => {
    // Safari asks only during a tap, so nothing may be awaited before this.
    if ((await Notification.requestPermission()) !== "granted") return say("permission");
    const { pushManager } = await startWorker();
    // One that it still holds may have lapsed, or be bound to the key of an earlier installation.
    await (await pushManager.getSubscription())?.unsubscribe();
    const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key })).toJSON();
    for (const [name, value] of Object.entries({ endpoint, ...keys })) form.elements[name].value = value;
    form.submit();
  };

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    say(lacking());
    if (!lacking() && !isUnderWay) {
      [isUnderWay, event.submitter.ariaBusy] = [true, "true"];
      await subscribe().catch((error) => say(causeOf(error)));
      [isUnderWay, event.submitter.ariaBusy] = [false, null];
    }
    document.querySelector("[data-need]:not([hidden])")?.scrollIntoView({ block: "center" });
  });

  say(lacking());
  if (!lacking()) startWorker().catch((error) => say(causeOf(error)));
}
