// Requests on behalf of the page's reader, and the end of their session.

import { $, $$, jitter, notify, phrase, recall, remember, setChildren, siteRoot, sleep, withStorage } from "./dom.js";

export const reader = document.body.dataset.reader;
const signedIn = Boolean($("#sign-out"));

// asReader goes with every request. The server answers 401 if another window has made the cookie someone else's.
export const asReader = signedIn ? { "X-Reader": reader } : {};

// A token lasts five minutes, and a decision needs the rest for its retries.
const spareTokenTime = 180000;
let spareToken;

// takeToken is the token that came with a recent reply, once, or else "".
export function takeToken() {
  const spare = spareToken;
  spareToken = null;
  return spare && Math.abs(Date.now() - spare.at) < spareTokenTime ? spare.text : "";
}

// request resolves to the whole reply. Its status is 0 if it was lost or took too long.
export async function request(url, options = {}) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), 10000);
  try {
    const response = await fetch(url, { ...options, headers: { ...asReader, ...options.headers }, signal: controller.signal });
    const { status, headers } = response;
    const text = await response.text();
    if (headers.has("Next-Token")) spareToken = { text: headers.get("Next-Token"), at: Date.now() };
    return { status, headers, text, json: /json/.test(headers.get("Content-Type")) ? JSON.parse(text) : {} };
  } catch {
    return { status: 0, headers: new Headers(), text: "", json: {} };
  } finally {
    clearTimeout(timer);
  }
}

export const postToAPI = (route, json, headers = {}) => request(`${siteRoot}/api/v1/${route}`, { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: json });

// requestPart gets something for the open page, and reloads that if its session has ended.
export async function requestPart(url) {
  const reply = await request(url, { headers: { "X-Live": "1" } });
  if (reply.status === 401) sessionEnded();
  return reply;
}

let leaving = false;

// isLeaving reports whether the page is no longer its reader's, and must ask and show nothing more.
export const isLeaving = () => leaving;

// sessionEnded follows a 401: it reloads, and the next page tells what became of the
// step under way, which is "not-made" or "unknown" if there was one.
export function sessionEnded(step = "") {
  if (leaving && !step) return;
  remember("session ended", { reader, step });
  leaving = true;
  location.reload();
}

function tellOfEndedSession() {
  const ended = recall("session ended");
  remember("session ended", null);
  if (!ended || (ended.reader === reader && !ended.step)) return;
  const what = signedIn && ended.reader !== reader ? "other-reader" : "session-ended";
  notify(ended.step ? "bad" : "news", `${phrase(what)} ${phrase(`step-${ended.step}`)}`.trim());
}

// The session's cookie is out of a script's reach. While this one is set the server
// ignores it, so a sign-out holds even if the server hears of it only later.
const signedOutCookie = "duoselect_signed_out=1";
const isSignedOut = () => document.cookie.split("; ").includes(signedOutCookie);
const signOutKey = `signed out of ${siteRoot}/`;

const endSession = () => request(`${siteRoot}/api/v1/sessions`, { method: "DELETE" });

// leave clears the page at once, and goes to the sign-in page when there is a server to send it.
async function leave() {
  if (leaving) return;
  leaving = true;
  withStorage(() => sessionStorage.clear());
  notify("", "");
  document.title = $(".brand").textContent;
  for (const element of $$(".masthead nav, .account, .modal")) element.hidden = true;
  setChildren($("#main"), $("#signed-out").content.cloneNode(true));
  while (isSignedOut() && !(await endSession()).json.code) await sleep(jitter(3000));
  location.replace(`${siteRoot}/sign-in`);
}

function signOut() {
  document.cookie = `${signedOutCookie}; path=${siteRoot}/; max-age=86400; samesite=lax`;
  withStorage(() => localStorage.setItem(signOutKey, String(Math.random())));
  leave();
}

if (signedIn) {
  $("#sign-out").addEventListener("click", signOut);
  addEventListener("storage", ({ key }) => key === signOutKey && leave());
} else if (isSignedOut()) {
  endSession();
}
tellOfEndedSession();
// The back button must not bring back the page of someone who has signed out.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  document.body.hidden = true;
  location.reload();
});
