// The office's forms. Submitting one shows the server's preview, and agreeing
// sends the very same fields again with the preview's stamp.

import { $, $$, asReader, keepFresh, notify, phrase, requestPart, sessionEnded, siteRoot } from "./page.js";
import { beginStep, endStep, settleEarlierStep, tellOutcome, wasMade } from "./office-confirmed.js";
import { isCodeFile, receiveCodes, saveFile } from "./office-files.js";

const mostBytes = 64 * 2 ** 20;
const sheet = $("#sheet");
let previewed; // the address and fields of the open preview
let working = false;
let changed = false;

// work runs one task at a time, with the buttons disabled.
async function work(task) {
  if (working) return;
  working = true;
  const buttons = $$("[type=submit], #sheet button");
  for (const button of buttons) button.setAttribute("aria-disabled", "true");
  try {
    await task();
  } finally {
    for (const button of buttons) button.removeAttribute("aria-disabled");
    working = false;
  }
}

// post resolves to the server's response, and throws if none came. It stays pending if the session has ended.
async function post(address, fields) {
  notify("wait", phrase("working"));
  const response = await fetch(address, { method: "POST", headers: asReader, body: fields });
  if (response.status !== 401) return response;
  endStep();
  return new Promise(() => sessionEnded("not-made"));
}

async function receive(response) {
  if (isCodeFile(response)) await receiveCodes(response, show);
  else if (response.headers.has("Content-Disposition")) await saveFile(response);
  else show(await contentOf(response));
  notify("", "");
}

async function preview(address) {
  try {
    await receive(await post(address, previewed.fields));
  } catch {
    sheet.close();
    notify("bad", phrase("unreachable"));
  }
}

async function apply(stamp) {
  const { address } = previewed;
  const fields = new FormData(); // a copy, so that no later preview carries the stamp
  for (const [name, value] of previewed.fields) fields.append(name, value);
  const question = $("#sheet-heading").textContent;
  fields.set("stamp", stamp);
  // Codes change only once their file has arrived, so a lost one needs no asking after.
  const step = address === `${siteRoot}/office/codes` ? null : beginStep(question, $("#once-made")?.textContent ?? question);
  if (step) fields.set("confirmation", step.id);
  try {
    const response = await post(address, fields);
    // A failure may follow a commit, and a refusal may be of a copy that the browser sent again.
    if (step && !response.ok && (await wasMade(step))) return tellOutcome(step, true);
    await receive(response);
    endStep();
    changed ||= response.ok; // a refusal leaves the form as it was filled in
  } catch {
    sheet.close();
    if (step) tellOutcome(step, await wasMade(step));
    else notify("bad", phrase("codes-lost"));
  }
}

async function contentOf(response) {
  if (!response.headers.has("X-Reader")) throw new Error(`a proxy answered ${response.status}`);
  return document.createRange().createContextualFragment(await response.text());
}

function show(content) {
  const focused = sheet.contains(document.activeElement) && document.activeElement.id;
  sheet.replaceChildren(content);
  sheet.classList.toggle("done", Boolean($("#done")));
  if (!sheet.open) sheet.showModal();
  (document.getElementById(focused) ?? $("#sheet-heading")).focus();
}

// fieldsOf copies a form's files, so that what is imported is what was previewed. If it cannot, it says why and gives nothing.
async function fieldsOf(form) {
  const fields = new FormData(form);
  // The server hangs up on more, and the browser would report only a lost connection.
  const bytes = [...fields.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (bytes > mostBytes) return notify("bad", phrase("too-large"));
  for (const input of $$("[type=file]", form).filter(({ files }) => files.length > 0)) {
    const [file] = input.files;
    try {
      fields.set(input.name, new Blob([await file.arrayBuffer()]), file.name);
    } catch {
      input.value = "";
      input.focus();
      return notify("bad", phrase("choose-again", { name: file.name }));
    }
  }
  return fields;
}

// previewWith shows another page of a list in the sheet, a search of it or its download.
const previewWith = (query) => work(() => preview(previewed.address.split("?")[0] + query));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (sheet.contains(form) && form.matches("[role=search]")) {
    event.preventDefault();
    return previewWith(`?${new URLSearchParams(new FormData(form))}`);
  }
  // Attributes, since a field named "method" or "action" would hide the property.
  if (form.getAttribute("method") !== "post" || form.hasAttribute("target")) return;
  event.preventDefault();
  work(async () => {
    const fields = await fieldsOf(form);
    if (!fields) return;
    previewed = { address: form.getAttribute("action"), fields };
    await preview(previewed.address);
  });
});

sheet.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("a[href^='?']")) {
    event.preventDefault();
    return previewWith(target.search);
  }
  if (working) return;
  if (target.dataset.stamp) {
    work(() => apply(target.dataset.stamp));
  } else if ("close" in target.dataset) {
    sheet.close();
  } else if (target.hash && target.pathname === location.pathname && target.search === location.search) {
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

// Only the browser knows its time zone, and the address under which people reach the site.
for (const address of $$("#slips [name=address]")) address.value ||= `${location.origin}${siteRoot}/`;
for (const zone of $$("[name=zone]")) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

// The topics on offer in a form follow its teacher.
$("#assign [name=topic]")?.form.elements.teacher.addEventListener("change", async ({ target }) => {
  const { value: teacher, form } = target;
  form.elements.topic.replaceChildren();
  const { status, text } = await requestPart(`${siteRoot}/office/person/topics?${new URLSearchParams({ teacher })}`);
  if (status !== 200) notify("bad", phrase("unreachable"));
  else if (target.value === teacher) form.elements.topic.innerHTML = text;
});

work(settleEarlierStep);
if ($("#live")) keepFresh(5000);
