// Chimes while an alert waits, and when the screen goes out of date or is signed out. A browser may make no sound, and
// may let the screen lock, until it has been tapped. So the button tells what the browser will really do.

const AGAIN_AFTER_MS = 60_000;
const TUNES_HZ = { alert: [659, 831, 988], stale: [392, 294], test: [659] };
const alwaysAwake = "alwaysAwake" in document.currentScript.dataset;
const button = document.getElementById("sound");
let audio = null;
let awake = null;
let wakeNeedsATap = false;
let pollFailed = false;

const isWanted = () => localStorage.getItem("sound") === "on";
const isAudible = () => isWanted() && audio?.state === "running";
const isAwake = () => awake !== null && !awake.released;

function soundState() {
  if (isWanted() && !isAudible()) return "blocked";
  if (wakeNeedsATap) return "sleepy";
  if (!isWanted()) return "off";
  return isAwake() ? "on" : "may-lock";
}

function play(tune) {
  TUNES_HZ[tune].forEach((frequency, index) => {
    const at = audio.currentTime + 0.28 * index;
    const [tone, loudness] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    loudness.gain.setTargetAtTime(0.35, at, 0.005).setTargetAtTime(0, at + 0.05, 0.25);
    tone.connect(loudness).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 1.6);
  });
}

function startAudio() {
  // Otherwise an iPhone in silent mode mutes the chime, while the AudioContext says that it is running.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  audio ??= Object.assign(new AudioContext(), { onstatechange: refresh });
  return audio.resume();
}

function chimeIfDue() {
  // Browsers slow a hidden tab's polls, which makes it stale with nothing wrong.
  const headline = document.querySelector("[data-sounding]");
  const isCutOff = headline === null || (pollFailed && !document.getElementById("stale").hidden);
  const reasons = isCutOff ? ["stale"] : headline.dataset.sounding.split(" ").filter(Boolean);
  // Coming back to the ward loads it afresh, which is no reason to chime again.
  const last = JSON.parse(sessionStorage.getItem("chimed")) ?? { reasons: [], at: 0 };
  const isNews = reasons.some((reason) => !last.reasons.includes(reason));
  if (isNews || (reasons.length && Date.now() - last.at >= AGAIN_AFTER_MS)) {
    sessionStorage.setItem("chimed", JSON.stringify({ reasons, at: Date.now() }));
    play(isCutOff ? "stale" : "alert");
  }
}

// A screen that sleeps neither polls nor chimes. Safari grants the first lock after each page load only during a tap.
async function keepAwake({ isATap = false } = {}) {
  const isNeeded = alwaysAwake || isWanted();
  const before = awake;
  awake = (isNeeded && (await navigator.wakeLock?.request("screen").catch(() => null))) || null;
  before?.release();
  wakeNeedsATap = isNeeded && "wakeLock" in navigator && !isAwake() && !isATap;
  refresh();
}

function refresh() {
  for (const label of button.children) label.hidden = label.dataset.sound !== soundState();
  if (isAudible()) chimeIfDue();
}

document.addEventListener("click", ({ target }) => {
  const isOnTheButton = button.contains(target);
  if (isOnTheButton && soundState() !== "sleepy") {
    localStorage.setItem("sound", isAudible() ? "off" : "on");
    if (isWanted()) startAudio().then(() => play("test"));
  } else if (soundState() === "blocked") {
    startAudio();
  }
  if (isOnTheButton || !isAwake()) keepAwake({ isATap: true });
});
document.addEventListener("htmx:afterRequest", ({ detail }) => (pollFailed = !detail.successful));
document.addEventListener("htmx:afterSettle", refresh);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (isWanted()) startAudio(); // Safari interrupts it while the page is hidden.
  keepAwake();
});

if (isWanted()) startAudio();
keepAwake();
setInterval(refresh, 1000);
refresh();
button.hidden = false;
