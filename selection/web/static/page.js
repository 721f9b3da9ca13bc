// What every page does: notices, questions, requests, and keeping #live fresh.
// All wording comes from the templates, so none of it is in the scripts.

// siteRoot goes before every path: "/NAME" where a server has several cohorts, and else "".
export const siteRoot = document.body.dataset.root;

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// jitter spreads out pages that would otherwise all ask at one moment.
export const jitter = (ms) => ms * (0.75 + Math.random() / 2);

// phrase is the template's wording for key, with each {name} filled in.
export function phrase(key, values = {}) {
  const wording = $(`[data-phrase="${key}"]`)?.textContent;
  return wording?.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

let noticeTimer;

// notify shows one line. Its tone is "wait", "good" or "bad"; only good news fades.
export function notify(tone, text) {
  clearTimeout(noticeTimer);
  $("#notice").dataset.tone = tone;
  $("#notice-text").textContent = text;
  if (tone === "good") noticeTimer = setTimeout(() => notify("", ""), 6000);
}

// ask resolves to whether the reader agreed to the question and its button, both phrases.
export function ask(key, values) {
  const dialog = $("#question");
  if (dialog.open) return Promise.resolve(false);
  $("#question-text").textContent = phrase(`ask-${key}`, values);
  $("[value=yes]", dialog).textContent = phrase(`yes-${key}`);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

// request resolves to the whole reply, or to null if it was lost or took too long.
export async function request(url, options = {}) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), 10_000);
  try {
    const response = await fetch(url, { ...options, signal: controller.signal });
    const text = await response.text();
    const isJSON = response.headers.get("Content-Type")?.includes("json");
    return { status: response.status, headers: response.headers, text, json: isJSON ? JSON.parse(text) : {} };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// every runs task at jittered intervals while the page is visible, and when it becomes so.
export function every(ms, task) {
  let timer;
  const run = async () => {
    clearTimeout(timer);
    if (document.hidden) return;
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
let skew = Number(document.body.dataset.now) - (Date.now() - performance.now() + (navigation?.responseStart ?? performance.now()));

export const serverNow = () => Date.now() + skew;

const unanswered = new Set();

// noteAnswer warns that the page may be out of date until each source has answered again.
export function noteAnswer(source, answered) {
  if (answered) unanswered.delete(source);
  else unanswered.add(source);
  $("#offline").hidden = unanswered.size === 0;
}

const firstPause = 2000;
const longestPause = 30_000;
let pause = firstPause;
let latestRefresh = 0;
let retryTimer;
let lastHTML;

// refresh renders #live again, and tries until it has.
export async function refresh() {
  clearTimeout(retryTimer);
  const mine = ++latestRefresh;
  const sent = Date.now();
  const reply = await request(location.pathname + location.search, { headers: { "X-Live": "1" } });
  if (mine !== latestRefresh) return;
  const fresh = reply?.status === 200;
  // The session has ended, or another tab has signed in as someone else.
  if (reply?.status === 401 || reply?.status === 403 || (fresh && reply.headers.get("X-Reader") !== document.body.dataset.reader)) {
    location.reload();
    return;
  }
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

// amendLive lets change bring #live up to date by itself. A rendering that is on its way is older.
export function amendLive(change) {
  latestRefresh++;
  lastHTML = undefined;
  change();
  tick();
}

// replaceLive keeps what the reader has scrolled, ticked and focused.
function replaceLive(html) {
  const live = $("#live");
  const focused = live.contains(document.activeElement) ? document.activeElement.id : null;
  const scrolled = $$(".scroll[id]", live).map((box) => [box.id, box.scrollTop]);
  const ticked = new Set($$(":checked", live).map((box) => box.id));
  live.innerHTML = lastHTML = html;
  for (const box of $$("[type=checkbox]", live)) box.checked = ticked.has(box.id);
  for (const [id, top] of scrolled) document.getElementById(id)?.scrollTo(0, top);
  tick();
  if (focused !== null) (document.getElementById(focused) ?? live).focus({ preventScroll: true });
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
  $("#countdown").textContent = countdown((phase === "upcoming" ? opens : closes) - now);
  if (phase !== before) document.dispatchEvent(new Event("pagechange"));
}

function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date((seconds % 86_400) * 1000).toISOString().slice(11, 19);
  return days > 0 ? phrase("days", { days, clock }) : clock;
}

async function signOut() {
  const reply = await request(`${siteRoot}/api/v1/sessions`, { method: "DELETE" });
  if (!reply?.json.code) return notify("bad", phrase("unreachable"));
  sessionStorage.clear();
  location.assign(`${siteRoot}/sign-in`);
}

tick();
setInterval(tick, 100);
$("#sign-out")?.addEventListener("click", signOut);
$("#notice-close").addEventListener("click", () => notify("", ""));
// The back button must not bring back the page of someone who has signed out.
addEventListener("pageshow", (event) => event.persisted && location.reload());
