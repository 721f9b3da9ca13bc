// A teacher's own order of the students who listed them. It outlives a reload until it is saved.

import { $, ask, notify, phrase, recall, remember } from "./page.js";
import { arrange, listKey, rows } from "./applicants.js";
import { send } from "./writing.js";

const idOf = (row) => row.dataset.student;
let saved = rows().filter((row) => row.dataset.position).map(idOf); // the server lists them in order
const listed = new Set(rows().map(idOf));
const numbered = (ids) => new Map(ids.map((id, i) => [id, i + 1]));
let places = new Map(recall(listKey("draft")) || numbered(saved));

const order = () => [...places.keys()].filter((id) => listed.has(id)).sort((a, b) => places.get(a) - places.get(b));

function paint() {
  for (const row of rows()) $(".place", row).value = row.dataset.position = places.get(idOf(row)) || "";
  const unsaved = order().join("\n") !== saved.join("\n");
  remember(listKey("draft"), unsaved ? [...places] : null);
  $("#unsaved").hidden = !unsaved;
}

// give pushes whoever has the place down by one. Gaps stay until the saving, so places can be typed in any order.
function give(id, place) {
  const holders = new Map([...places].map(([holder, held]) => [held, holder]));
  for (let next = place; holders.has(next); next++) places.set(holders.get(next), next + 1);
  places.set(id, place);
}

function readPlace({ target }) {
  if (!target.matches(".place")) return;
  const id = idOf(target.closest("tr"));
  const typed = target.value.normalize("NFKC").trim();
  if (/^\d{0,6}$/.test(typed)) {
    const old = places.get(id);
    places.delete(id);
    // One who moves down among others passes them, so they move up.
    if (old && [...places.values()].includes(Number(typed))) {
      for (const [other, held] of places) if (held > old && held <= typed) places.set(other, held - 1);
    }
    if (typed > 0) give(id, Number(typed));
  }
  paint();
}

async function renumber() {
  if (places.size > 0 && !(await ask("renumber"))) return;
  places = numbered(rows().map(idOf));
  paint();
}

async function save() {
  if (document.activeElement.matches(".place")) readPlace({ target: document.activeElement }); // on iOS a button takes no focus
  const sent = order();
  if (!(await send("ranking", { student_ids: sent, round: $("#round").dataset.name }))) return;
  saved = sent;
  places = numbered(order());
  notify("good", phrase("ranking-saved", { count: sent.length }));
  paint();
  arrange();
}

if (listed.size > 0) {
  for (const row of rows()) $(".place", row).disabled = false;
  $("#applicants").addEventListener("change", readPlace);
  $("#renumber").addEventListener("click", renumber);
  $("#save").addEventListener("click", save);
  paint();
  arrange();
}
