// What every page does on a phone that has Mien on its home screen, or that Mien alerts.

const { worker: workerAddress, lost: lostAddress } = document.currentScript.dataset;
const isInstalled = matchMedia("(display-mode: standalone)").matches;

const startWorker = () => navigator.serviceWorker.register(workerAddress).then(() => navigator.serviceWorker.ready);

// A phone tells nobody when its permission is taken back, or its subscription ends.
async function reportAnyLoss() {
  if (!lostAddress || document.hidden) return;
  const permission = window.Notification?.permission;
  const worker = await navigator.serviceWorker?.getRegistration();
  if (permission === "granted" && (await worker?.pushManager.getSubscription())) return;
  const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value };
  await fetch(lostAddress, { method: "POST", headers, body: new URLSearchParams({ permission }), redirect: "manual" });
}

// If either fails, the next page tries again. The page "This phone" says why.
if (navigator.serviceWorker) {
  if (isInstalled) startWorker().catch(() => null);
  addEventListener("appinstalled", () => startWorker().catch(() => null));
}
document.addEventListener("visibilitychange", () => reportAnyLoss().catch(() => null));
reportAnyLoss().catch(() => null);
