// The office's forms. Submitting one shows the server's preview, and agreeing
// sends the very same fields again with the preview's stamp.

import { $, $$, asReader, every, notify, phrase, refresh, sessionEnded, siteRoot } from "./page.js";
import { isCodeFile, receiveCodes } from "./codes.js";

const mostBytes = 64 * 2 ** 20;
const sheet = $("#sheet");
let previewed; // the address and fields of the open preview
let working = false;
let changed = false;

async function post(address, fields) {
  if (working) return;
  working = true;
  const buttons = $$("[type=submit], #sheet button");
  for (const button of buttons) button.setAttribute("aria-disabled", "true");
  notify("wait", phrase("working"));
  try {
    const response = await fetch(address, { method: "POST", headers: asReader, body: fields });
    if (response.status === 401) return sessionEnded("not-made");
    if (isCodeFile(response)) await receiveCodes(response, show);
    else show(await contentOf(response));
    notify("", "");
  } catch {
    sheet.close();
    const lost = address === `${siteRoot}/office/codes` ? "codes-lost" : "unknown-outcome";
    notify("bad", phrase(fields.has("stamp") ? lost : "unreachable"));
  } finally {
    for (const button of buttons) button.removeAttribute("aria-disabled");
    working = false;
  }
}

async function contentOf(response) {
  if (!response.headers.has("X-Reader")) throw new Error(`a proxy answered ${response.status}`);
  return document.createRange().createContextualFragment(await response.text());
}

function show(content) {
  sheet.replaceChildren(content);
  if (!sheet.open) sheet.showModal();
  $("#sheet-heading").focus();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  // Attributes, since a field named "method" or "action" would hide the property.
  if (form.getAttribute("method") !== "post" || form.hasAttribute("target")) return;
  event.preventDefault();
  if (working) return;
  const fields = new FormData(form);
  // The server hangs up on more, and the browser would report only a lost connection.
  const bytes = [...fields.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (bytes > mostBytes) return notify("bad", phrase("too-large"));
  previewed = { address: form.getAttribute("action"), fields };
  post(previewed.address, previewed.fields);
});

sheet.addEventListener("click", ({ target }) => {
  if (working) return;
  if (target.dataset.stamp) {
    changed = true;
    previewed.fields.set("stamp", target.dataset.stamp);
    post(previewed.address, previewed.fields);
  } else if ("close" in target.dataset) {
    sheet.close();
  } else if (target.hash && target.pathname === location.pathname) {
    // A link to a form on this page. The page may be too old to have that form, so it is reloaded.
    changed = true;
    sheet.close();
  }
});
sheet.addEventListener("cancel", (event) => working && event.preventDefault());
sheet.addEventListener("close", () => changed && !working && location.reload());

// A field marked data-when="name=value" is part of its form only then.
function showFields() {
  for (const group of $$("[data-when]")) {
    const [name, value] = group.dataset.when.split("=");
    group.hidden = group.disabled = group.form.elements[name].value !== value;
  }
}
document.addEventListener("change", showFields);
showFields();

for (const zone of $$("[name=zone]")) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

if ($("#live")) every(5000, refresh);
