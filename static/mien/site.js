// What every page for staff does.

// Takes a page off an unattended screen once its sign-in has ended. Asking does not count as activity.
const address = document.currentScript.dataset.ask;

async function leaveIfSignedOut() {
  const response = await fetch(address, { redirect: "manual" }).catch(() => null);
  const isSignedOut = response?.type === "opaqueredirect";
  // A page that shows alerts cancels the event, and says for itself that it has stopped.
  if (isSignedOut && document.dispatchEvent(new Event("signedout", { cancelable: true }))) {
    location.replace(location.pathname + location.search);
  }
}

setInterval(leaveIfSignedOut, 60_000);
document.addEventListener("visibilitychange", () => document.hidden || leaveIfSignedOut());

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (!target.closest(".menu details")) document.querySelector(".menu details")?.removeAttribute("open");
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector(".menu details[open] summary")?.click();
});
