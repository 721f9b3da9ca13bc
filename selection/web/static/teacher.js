// The teacher's page. The server renders the applicants into #live.

import { $, $$, ask, dialogIsOpen, every, phrase, refresh, who } from "./page.js";
import { decide, enable, onAction, resume } from "./decide.js";

const boxes = () => $$("#applicants tbody [type=checkbox]");
const ticked = () => boxes().filter((box) => box.checked).map((box) => box.closest("tr").dataset);

function paint() {
  const count = ticked().length;
  for (const button of $$("#live [data-action]")) enable(button, count > 0 || "row" in button.dataset);
  const all = $("#tick-all");
  if (!all) return;
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  $("#ticked").textContent = phrase("ticked", { count });
}

// Neither answer can be taken back, so each first names whom it is about.
async function answer({ action, row }) {
  const students = row ? [document.getElementById(row).dataset] : ticked();
  const about = { count: students.length, names: students.map(({ name, student }) => who(name, student)).join(phrase("comma")) };
  if (!(await ask(action, about))) return;
  const [{ student, version }] = students;
  const body = students.length > 1 ? { student_ids: students.map((each) => each.student) } : { student_id: student, version: Number(version) };
  await decide(action, body, phrase(`done-${action}`, about), about);
}

onAction({ confirm: answer, reject: answer });
document.addEventListener("pagechange", paint);
$("#live").addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of boxes()) box.checked = target.checked;
  paint();
});
paint();
resume();
// A list that is being worked on is left alone.
every(10000, () => ticked().length > 0 || dialogIsOpen() || refresh());
