// Sends one decision at a time, under one token, until the answer is final.

import { $, isLeaving, jitter, notify, phrase, postToAPI, reader, recall, refresh, remember, sessionEnded, sleep, takeToken } from "./page.js";

const longestPause = 5000;
// No rate limit's window is longer. A longer wait is the day's ceiling on refusals.
const longestWindow = 300000;
// A decision that could not even get a token for this long may no longer be what its maker wants.
const longestUnsent = 300000;

// The decision under way outlives a reload here. Each tab has its own.
const pendingKey = `pending ${reader}`;

export let deciding = false;

// decide posts body to the route, and says done if it is granted. A refusal is worded
// by the phrase "refused-CODE", filled in from about and the server's {message}, or else by the server.
export function decide(route, body, done, about = {}) {
  return settle({ route, done, about, at: Date.now(), body: JSON.stringify({ ...body, round: $("#round").dataset.name }) });
}

// resume finds out what became of a decision that a reload interrupted.
export async function resume() {
  const pending = recall(pendingKey);
  if (pending) await settle(pending);
}

async function settle(decision) {
  if (deciding) return;
  setDeciding(true);
  notify("wait", phrase("sending"));
  const reply = await send(decision);
  if (isLeaving() && reply.status !== 401) return;
  // If an earlier try may have got through, whoever signs in again still has to learn the answer.
  const unknown = reply.status === 401 && decision.tries > 1;
  if (!unknown) remember(pendingKey, null);
  if (reply.status === 401) return sessionEnded(unknown ? "unknown" : "not-made");
  const { code, message } = reply.json;
  if (code === "ok") notify("good", decision.done);
  else notify("bad", phrase(`refused-${code}`, { ...decision.about, message }) || message || phrase("unreachable"));
  // A page that can show the answer by itself cancels the event, and spares the server a rendering.
  const detail = { ...reply.json, replayed: reply.headers.has("Idempotent-Replayed"), route: decision.route, about: decision.about };
  if (document.dispatchEvent(new CustomEvent("decided", { detail, cancelable: true }))) await refresh();
  setDeciding(false);
}

async function send(decision) {
  decision.token = decision.token || takeToken();
  remember(pendingKey, decision);
  if (!decision.token) {
    const issued = await untilAnswered(() => postToAPI("tokens", "{}"));
    if (issued.status !== 200) return issued;
    if (Date.now() - decision.at > longestUnsent) return { ...issued, json: { code: "token_expired" } };
    decision.token = issued.json.token;
  }
  return untilAnswered(() => {
    decision.tries = (decision.tries || 0) + 1;
    remember(pendingKey, decision);
    return postToAPI(decision.route, decision.body, { "Idempotency-Key": decision.token });
  });
}

// untilAnswered tries until there is a reply other than "try again".
async function untilAnswered(attempt) {
  for (let tries = 1; ; tries++) {
    const reply = await attempt();
    const undecided = [0, 408, 429].includes(reply.status) || reply.status >= 500;
    const asked = Number(reply.headers.get("Retry-After")) * 1000 || 0;
    if (!undecided || isLeaving() || (reply.json.code === "rate_limited" && asked > longestWindow)) return reply;
    notify("wait", phrase("retrying"));
    await sleep(asked + jitter(Math.min(150 * 2 ** tries, longestPause)));
    if (isLeaving()) return reply;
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
    if (button && button.getAttribute("aria-disabled") === "false") handlers[button.dataset.action](button.dataset);
  });
}
