// Sends what a teacher or a student writes. It takes no token: sending it again leaves the same.

import { $, $$, isLeaving, notify, phrase, postToAPI, reader, recall, remember, sessionEnded } from "./page.js";

// The server hangs up on more, and the browser would report only a lost connection.
const mostBytes = 64 * 1024;

let sending = false;

// send resolves to the server's answer. If there is none, or a refusal, it says so and resolves to nothing.
export async function send(route, content) {
  const body = JSON.stringify(content);
  if (sending) return;
  if (new Blob([body]).size > mostBytes) return notify("bad", phrase("far-too-long"));
  sending = true;
  notify("wait", phrase("sending"));
  const reply = await postToAPI(route, body);
  sending = false;
  if (reply.status === 401) return sessionEnded("not-made");
  if (isLeaving()) return;
  if (reply.status === 200) return reply.json;
  notify("bad", (reply.status < 500 && reply.json.message) || phrase("not-saved"));
}

const form = $("#writing");
const draftKey = () => `draft ${reader} ${location.pathname} ${form.dataset.topic}`;
const controls = () => $$("[name]", form);

// A group of checkboxes is the list of those ticked.
function read() {
  const fields = {};
  for (const { name, type, value, checked } of controls()) {
    fields[name] = type === "checkbox" ? (fields[name] || []).concat(checked ? [value] : []) : value;
  }
  return fields;
}

function fill(fields) {
  for (const control of controls().filter(({ name }) => name in fields)) {
    if (control.type === "checkbox") control.checked = fields[control.name].includes(control.value);
    else control.value = fields[control.name];
  }
}

export const forgetDraft = () => remember(draftKey(), null);

// onSave gives save the fields of #writing, and is told whether they were saved. Until then they outlive a reload.
export function onSave(save) {
  form.reset(); // the browser may have restored what was typed, which is not what is saved
  let saved = JSON.stringify(read());
  let saving = false;
  const paint = () => {
    const unsaved = JSON.stringify(read()) !== saved;
    remember(draftKey(), unsaved ? read() : null);
    $("#unsaved").hidden = !unsaved;
  };
  fill(recall(draftKey()) || {});
  form.addEventListener("input", paint);
  form.addEventListener("change", paint);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (saving) return;
    saving = true;
    const fields = read();
    if (await save(fields)) saved = JSON.stringify(fields);
    saving = false;
    paint();
  });
  $("#save").disabled = false;
  paint();
}
