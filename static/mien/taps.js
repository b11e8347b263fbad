// Sends the buttons of the form "taps" without leaving the page, so that its place, its typed text, its sound and its
// wake lock all survive, even if the server does not answer.
{
  const [TIMEOUT_MS, ANSWER_MS] = [8000, 10_000];
  const form = document.getElementById("taps");
  const answer = document.getElementById("answer");
  const underWay = new Set();
  const failures = new Map(); // By the button's address. Each stays until it is tapped away, or works.
  let clearing = null;

  const say = (text, tone = "warning") => {
    const said = [...failures.values(), text].join(" ").trim();
    Object.assign(answer, { textContent: said, className: `notice ${failures.size ? "loud" : tone}` });
    clearTimeout(clearing);
    if (text) clearing = setTimeout(() => say(""), ANSWER_MS);
  };

  answer.addEventListener("click", () => {
    failures.clear();
    say("");
  });

  const send = async (button) => {
    const body = new URLSearchParams(new FormData(form, button));
    body.set("tap", Math.random()); // The page stays, and its second Pause is no repeat of the first.
    const reply = await fetch(button.formAction, { method: "POST", body, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return [reply, new DOMParser().parseFromString(await reply.text(), "text/html")];
  };

  const show = (button, reply, page) => {
    const messages = [...page.querySelectorAll("main > [role=status].notice:not(#answer)")];
    const said = [messages.map((each) => each.textContent).join(" "), messages.at(-1)?.classList[1]];
    const [detail, to] = [{ page, button, isShown: false }, new URL(reply.url)];
    const isThisPage = to.pathname + to.search === location.pathname + location.search;
    if (to.pathname === location.pathname) document.dispatchEvent(new CustomEvent("tapped", { detail }));
    if (detail.isShown) return say(...said);
    sessionStorage.setItem("said", JSON.stringify(said));
    return isThisPage ? location.reload() : location.assign(to);
  };

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (underWay.has(button)) return;
    underWay.add(button);
    button.ariaBusy = "true";
    const [reply, page] = await send(button).catch(() => []);
    underWay.delete(button);
    button.ariaBusy = null;
    failures.delete(button.formAction);
    const isSignedOut = reply?.ok && new URL(reply.url).pathname.startsWith(form.dataset.signIn);
    if (reply?.ok && !isSignedOut) return show(button, reply, page);
    const why = reply?.status < 500 ? form.dataset.refused : form.dataset.unanswered;
    failures.set(button.formAction, `${button.textContent.trim()}. ${why}`);
    say("");
  });

  say(...(JSON.parse(sessionStorage.getItem("said")) ?? [""]));
  sessionStorage.removeItem("said");
}
