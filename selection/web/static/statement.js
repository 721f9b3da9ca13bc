// The student's statement. What is typed and not yet saved outlives a reload.

import { $, isLeaving, notify, phrase, reader, recall, remember, request, sessionEnded } from "./page.js";

const [box, button] = [$("#statement"), $("#save")];
const draftKey = `statement ${reader}`;
let saved = box.defaultValue;

function paint() {
  const unsaved = box.value !== saved;
  remember(draftKey, unsaved ? box.value : null);
  $("#unsaved").hidden = !unsaved;
  $("#length").textContent = phrase("length", { length: [...box.value.trim()].length, longest: box.dataset.longest });
}

async function save(event) {
  event.preventDefault();
  if (button.getAttribute("aria-disabled") === "true") return;
  button.setAttribute("aria-disabled", "true");
  notify("wait", phrase("sending"));
  const statement = box.value;
  // The server hangs up on a pasted book, and would not say why.
  const fits = [...statement.trim()].length <= box.dataset.longest;
  const reply = fits && (await request(location.pathname, { method: "POST", body: new URLSearchParams({ statement }) }));
  button.removeAttribute("aria-disabled");
  if (isLeaving()) return;
  if (!fits) return notify("bad", phrase("too-long", box.dataset));
  if (reply.status === 401) return sessionEnded("not-made");
  if (reply.status !== 204) return notify("bad", reply.status === 422 ? reply.text : phrase("not-saved"));
  saved = statement;
  notify("good", phrase("saved"));
  paint();
}

const draft = recall(draftKey);
if (draft !== null) box.value = draft;
box.addEventListener("input", paint);
$("#statement-form").addEventListener("submit", save);
button.disabled = false;
paint();
