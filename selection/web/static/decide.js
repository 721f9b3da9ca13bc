// Sends one decision at a time, under one token, until the answer is final.

import { $, jitter, notify, phrase, refresh, request, siteRoot, sleep } from "./page.js";

const longestPause = 5000;
// No rate limit's window is longer. A longer wait is the day's ceiling on refusals.
const longestWindow = 300_000;

// The decision under way outlives a reload here. Each tab has its own.
const pendingKey = `pending ${document.body.dataset.reader}`;

export let deciding = false;

// decide posts body to the route, and says done if it is granted.
export function decide(route, body, done) {
  return settle({ route, done, body: JSON.stringify({ ...body, round: $("#round").dataset.name }) });
}

// resume finds out what became of a decision that a reload interrupted.
export async function resume() {
  const pending = sessionStorage.getItem(pendingKey);
  if (pending) await settle(JSON.parse(pending));
}

async function settle(decision) {
  if (deciding) return;
  setDeciding(true);
  notify("wait", phrase("sending"));
  const reply = await send(decision);
  // Whoever must sign in again still has to learn the answer afterwards.
  if (reply.status !== 401) sessionStorage.removeItem(pendingKey);
  const { code, message } = reply.json;
  if (code === "ok") notify("good", decision.done);
  else notify("bad", phrase(`refused-${code}`) ?? message ?? phrase("unreachable"));
  // A page that can show a fresh answer by itself cancels the event, and spares the server a rendering.
  const detail = reply.headers.has("Idempotent-Replayed") ? {} : reply.json;
  if (document.dispatchEvent(new CustomEvent("decided", { detail, cancelable: true }))) await refresh();
  setDeciding(false);
}

async function send(decision) {
  // The token is fetched at the click, so it is fresh however long the page was open.
  if (!decision.token) {
    const issued = await postWithRetry("tokens", {}, "{}");
    if (issued.status !== 200) return issued;
    decision.token = issued.json.token;
    sessionStorage.setItem(pendingKey, JSON.stringify(decision));
  }
  return postWithRetry(decision.route, { "Idempotency-Key": decision.token }, decision.body);
}

// postWithRetry posts until there is a reply other than "try again".
async function postWithRetry(route, headers, body) {
  for (let attempt = 1; ; attempt++) {
    const reply = await request(`${siteRoot}/api/v1/${route}`, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body });
    const undecided = !reply || reply.status >= 500 || reply.status === 429 || reply.status === 408;
    const asked = Number(reply?.headers.get("Retry-After")) * 1000 || 0;
    if (!undecided || (reply?.json.code === "rate_limited" && asked > longestWindow)) return reply;
    notify("wait", phrase("retrying"));
    await sleep(asked + jitter(Math.min(150 * 2 ** attempt, longestPause)));
  }
}

function setDeciding(value) {
  deciding = value;
  document.body.toggleAttribute("data-deciding", value);
  document.dispatchEvent(new Event("pagechange"));
}

// enable turns a button on or off. Unlike the disabled attribute, this leaves
// the keyboard's focus where it is while the answer is awaited.
export function enable(button, on) {
  const disabled = String(!on || deciding);
  if (button.getAttribute("aria-disabled") !== disabled) button.setAttribute("aria-disabled", disabled);
}

// onAction calls the handler named by the data-action of a clicked, enabled button.
export function onAction(handlers) {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-action]");
    if (button?.getAttribute("aria-disabled") === "false") handlers[button.dataset.action](button.dataset);
  });
}
