// The student's statement.

import { $, isLeaving, notify, phrase, request, sessionEnded } from "./page.js";
import { onSave } from "./writing.js";

const box = $("#statement");
const length = () => [...box.value.trim()].length;
const showLength = () => ($("#length").textContent = phrase("length", { length: length(), longest: box.dataset.longest }));

onSave(async (fields) => {
  // The server hangs up on a pasted book, and would not say why.
  if (length() > box.dataset.longest) return notify("bad", phrase("too-long", box.dataset));
  notify("wait", phrase("sending"));
  const reply = await request(location.pathname, { method: "POST", body: new URLSearchParams(fields) });
  if (reply.status === 401) return sessionEnded("not-made");
  if (isLeaving()) return;
  if (reply.status !== 204) return notify("bad", reply.status === 422 ? reply.text : phrase("not-saved"));
  notify("good", phrase("saved"));
  return true;
});
box.addEventListener("input", showLength);
showLength();
