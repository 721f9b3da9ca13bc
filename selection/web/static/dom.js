// Elements, wording, notices and what a tab remembers.
// All wording comes from the templates, so none of it is in the scripts.

// siteRoot goes before every path: "/NAME" where a server has several cohorts, and else "".
export const siteRoot = document.body.dataset.root;

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// jitter spreads out pages that would otherwise all ask at one moment.
export const jitter = (ms) => ms * (0.75 + Math.random() / 2);

export function setChildren(parent, ...children) {
  parent.textContent = "";
  parent.append(...children);
}

// phrase is the template's wording for key, with each {name} filled in, or "" if it has none.
export function phrase(key, values = {}) {
  const wording = $(`[data-phrase="${key}"]`);
  return wording ? wording.textContent.replace(/\{(\w+)\}/g, (_, name) => values[name]) : "";
}

// who names a person so that a namesake cannot be taken for them.
export const who = (name, id) => (name && name !== id ? phrase("who", { name, id }) : id);

let noticeTimer;

// notify shows one line. Its tone is "wait", "good", "bad" or "news"; only "good" fades.
export function notify(tone, text) {
  clearTimeout(noticeTimer);
  $("#notice").dataset.tone = tone;
  $("#notice-text").textContent = text;
  if (tone === "good") noticeTimer = setTimeout(() => notify("", ""), 6000);
}

// withStorage does without storage where an app's built-in browser has it turned off.
export function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// remember keeps a value for this tab, across reloads. Null forgets it.
export const remember = (key, value) => withStorage(() => sessionStorage.setItem(key, JSON.stringify(value)));
export const recall = (key) => withStorage(() => JSON.parse(sessionStorage.getItem(key)));
