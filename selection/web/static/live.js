// Keeps #live fresh, and the round's countdown running by the server's clock.

import { dialogIsOpen } from "./dialog.js";
import { $, $$, jitter, phrase } from "./dom.js";
import { isLeaving, requestPart } from "./session.js";

// every runs task at jittered intervals while the page is visible, and when it becomes so.
export function every(ms, task) {
  let timer;
  const run = async () => {
    clearTimeout(timer);
    if (document.hidden || isLeaving()) return;
    await task();
    clearTimeout(timer);
    timer = setTimeout(run, jitter(ms));
  };
  timer = setTimeout(run, jitter(ms));
  document.addEventListener("visibilitychange", run);
}

// skew is how far the server's clock is ahead of this one. It errs toward
// behind, so that no button opens before the round does.
const [navigation] = performance.getEntriesByType("navigation");
let skew = Number(document.body.dataset.now) - (Date.now() - performance.now() + (navigation ? navigation.responseStart : performance.now()));

export const serverNow = () => Date.now() + skew;

const unanswered = new Set();

// noteAnswer warns that the page may be out of date until each source has answered again.
export function noteAnswer(source, answered) {
  if (answered) unanswered.delete(source);
  else unanswered.add(source);
  $("#offline").hidden = unanswered.size === 0;
}

const firstPause = 2000;
const longestPause = 30000;
let pause = firstPause;
let latestRefresh = 0;
let retryTimer;
let lastHTML;

// refresh renders #live again, and tries until it has.
export async function refresh() {
  clearTimeout(retryTimer);
  const mine = ++latestRefresh;
  const sent = Date.now();
  const reply = await requestPart(location.pathname + location.search);
  if (mine !== latestRefresh || isLeaving()) return;
  const fresh = reply.status === 200;
  noteAnswer("live", fresh);
  if (!fresh) {
    retryTimer = setTimeout(() => document.hidden || refresh(), jitter(pause));
    pause = Math.min(2 * pause, longestPause);
    return;
  }
  pause = firstPause;
  // The server read its clock between the sending and now, so a slow reply costs no accuracy.
  const now = Number(reply.headers.get("X-Now"));
  skew = Math.min(Math.max(skew, now - Date.now()), now - sent);
  if (reply.text !== lastHTML) replaceLive(reply.text);
}

// A hidden page does not try again, so it catches up when it is shown.
document.addEventListener("visibilitychange", () => !document.hidden && unanswered.has("live") && refresh());

const typingPause = 5000;

// keepFresh refreshes #live at intervals, but not under the reader's hands: a new search
// box would move the caret, and lose the word that an input method is composing.
export function keepFresh(ms, isBusy = () => false) {
  let typedAt = 0;
  $("#live").addEventListener("input", () => (typedAt = Date.now()));
  every(ms, () => isBusy() || dialogIsOpen() || Date.now() - typedAt < typingPause || refresh());
}

// amendLive lets change bring #live up to date by itself. A rendering that is on its way is older.
export function amendLive(change) {
  latestRefresh++;
  lastHTML = undefined;
  change();
  tick();
}

// replaceLive keeps what the reader has scrolled, ticked, typed, unfolded and focused, by its id.
function replaceLive(html) {
  const live = $("#live");
  const focused = live.contains(document.activeElement) ? document.activeElement.id : null;
  const kept = (selector, property) => $$(selector, live).map((element) => [element.id, property, element[property]]);
  const typed = kept("input[id][type=search], textarea[id]", "value").filter(([id, , text]) => text !== document.getElementById(id).defaultValue);
  const settings = [...kept("[id][type=checkbox]", "checked"), ...kept("details[id]", "open"), ...typed, ...kept(".scroll[id]", "scrollTop")];
  live.innerHTML = lastHTML = html;
  for (const [id, property, value] of settings) {
    const element = document.getElementById(id);
    if (element) element[property] = value;
  }
  tick();
  if (focused !== null) (document.getElementById(focused) || live).focus({ preventScroll: true });
  document.dispatchEvent(new Event("pagechange"));
}

// tick counts down, and moves the round on when a time passes. It asks the
// server nothing, as every open page reaches that moment together.
function tick() {
  const round = $("#round");
  if (!round) return;
  const before = round.dataset.phase;
  const now = serverNow();
  if (round.dataset.phase === "upcoming" && now >= round.dataset.opens) round.dataset.phase = "open";
  if (round.dataset.phase === "open" && now >= round.dataset.closes) round.dataset.phase = "closed";
  const { phase, opens, closes } = round.dataset;
  for (const element of $$("[data-during]")) element.hidden = !element.dataset.during.split(" ").includes(phase);
  const left = countdown((phase === "upcoming" ? opens : closes) - now);
  for (const clock of $$("[role=timer]")) if (clock.textContent !== left) clock.textContent = left;
  if (phase !== before) document.dispatchEvent(new Event("pagechange"));
}

function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86400);
  const clock = new Date((seconds % 86400) * 1000).toISOString().slice(11, 19);
  return days > 0 ? phrase("days", { days, clock }) : clock;
}

tick();
setInterval(tick, 100);
