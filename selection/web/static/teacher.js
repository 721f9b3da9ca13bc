// A teacher's answers to students, and taking them back.

import { $, ask, keepFresh, notify, phrase, recall, remember, who } from "./page.js";
import { decide, deciding, enable, onAction, resume } from "./decide.js";
import { arrange, listKey, rows } from "./applicants.js";

const mostAtOnce = 500;
const mostNamed = 20;

// A tick is on a student as they were read, and lapses if they ask for something else.
const tickOf = (row) => `${row.dataset.student} ${row.dataset.version}`;
const ticks = new Set(recall(listKey("ticks")) || []);
const ticked = () => rows().filter((row) => ticks.has(tickOf(row)));
const shown = () => rows().filter((row) => !row.hidden);

function paint() {
  const chosen = ticked();
  for (const button of document.querySelectorAll("#live [data-action]")) enable(button, chosen.length > 0 || "row" in button.dataset);
  const all = $("#tick-all");
  if (!all) return;
  for (const row of rows()) $("[type=checkbox]", row).checked = ticks.has(tickOf(row));
  const unseen = chosen.filter((row) => row.hidden).length;
  all.checked = chosen.length > unseen && chosen.length - unseen === shown().length;
  all.indeterminate = chosen.length > unseen && !all.checked;
  $("#ticked").textContent = phrase(unseen ? "ticked-unseen" : "ticked", { count: chosen.length, unseen });
  remember(listKey("ticks"), chosen.map(tickOf));
}

function tick(box) {
  for (const row of box.id === "tick-all" ? shown() : [box.closest("tr")]) ticks[box.checked ? "add" : "delete"](tickOf(row));
}

function namesOf(students) {
  const names = students.slice(0, mostNamed).map(({ name, student }) => who(name, student)).join(phrase("comma"));
  return students.length > mostNamed ? phrase("and-more", { names, more: students.length - mostNamed }) : names;
}

// namesByTopic has a paragraph for each topic, so that no title is said twice.
function namesByTopic(students) {
  const paragraph = (topic) => {
    const names = namesOf(students.filter((student) => student.topic === topic));
    return topic ? phrase("with-topic", { who: names, topic }) : names;
  };
  return [...new Set(students.map(({ topic }) => topic))].map(paragraph).join("\n\n");
}

async function answer({ action, row }) {
  const students = (row ? [document.getElementById(row)] : ticked()).map((each) => each.dataset);
  if (students.length > mostAtOnce) return notify("bad", phrase("too-many", { most: mostAtOnce }));
  const about = {
    names: namesOf(students),
    people: students.map(({ name, student }) => [student, who(name, student)]),
    round: $("#round").dataset.name,
    pass: $("#desk").dataset.pass,
  };
  if (!(await ask(action, { names: namesByTopic(students) }))) return;
  // With their versions, nobody is answered for a topic that they have switched to since.
  const versions = students.every((each) => each.version) ? students.map((each) => Number(each.version)) : undefined;
  const body = { student_ids: students.map((each) => each.student), versions };
  await tell(decide(action, body, phrase(`done-${action}`, about), about));
}

// whyRefused reads the page as it is after the refusal, since a code does not say what the office did meanwhile.
function whyRefused({ code, limit, message, about, student_id: stopper }) {
  const { name, phase, mode } = $("#round").dataset;
  const { pass } = $("#desk").dataset;
  const [, one] = about.people.find(([id]) => id === stopper) || about.people[0];
  if (name !== about.round) return phrase("why-new-round");
  if (phase === "published") return phrase(mode === "rush" ? "why-published-rush" : "why-published");
  if (phase === "cancelled") return phrase("why-cancelled");
  if (pass !== about.pass) return phrase("why-next-pass", { pass });
  const keys = { full: `why-full-${limit}`, not_held: "why-moved", stale: "why-moved", already_confirmed: "why-confirmed" };
  return phrase(keys[code], { one }) || message;
}

let outcome;
document.addEventListener("decided", ({ detail }) => (outcome = detail));

// tell waits for a decision and the list after it, and says what became of whom.
async function tell(decision) {
  outcome = undefined;
  await decision;
  if (!outcome || !outcome.code) return;
  const { code, route, about, state } = outcome;
  if (code !== "ok") notify("bad", `${phrase(`not-${route}`, about)} ${whyRefused(outcome)}`);
  else if (route === "undo") notify("good", phrase(state && state !== "INIT" && outcome.teacher_id === $("#desk").dataset.teacher ? "undone-back" : "undone-lifted", about));
}

function show() {
  arrange();
  paint();
}

onAction({ confirm: answer, reject: answer, undo: answer });
document.addEventListener("pagechange", show);
$("#live").addEventListener("input", ({ target }) => target.id === "find" && paint());
$("#live").addEventListener("change", ({ target }) => {
  if (target.type === "checkbox") tick(target);
  paint();
});
show();
tell(resume());
if ($("#desk").dataset.list !== "rejected") keepFresh(10000, () => deciding);
