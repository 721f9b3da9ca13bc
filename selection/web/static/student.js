// The student's page. Where they stand is rendered by the server into #live. The
// teacher list is the same for everyone, so it comes from the API's cache.

import { $, $$, amendLive, ask, every, jitter, noteAnswer, phrase, refresh, request, sessionEnded, setChildren, siteRoot, sleep } from "./page.js";
import { decide, deciding, enable, onAction, resume } from "./decide.js";

const teachers = new Map(); // by ID, each with its card
let seen; // the versions of the roster and the round that the page shows

const standing = () => ({ choices: [], barred: [], ...JSON.parse($("#standing").dataset.standing) });
const named = (id) => ({ name: teachers.has(id) ? teachers.get(id).name : id });
const searchable = (text) => text.normalize("NFKC").toLowerCase();

// read resolves to what a route of the API says, or to null if it did not answer.
async function read(route) {
  const reply = await request(`${siteRoot}/api/v1/${route}`);
  if (reply.status === 401) sessionEnded();
  noteAnswer(route, reply.status === 200);
  return reply.status === 200 ? reply.json : null;
}

async function loadTeachers() {
  const list = await read("teachers");
  if (!list) return false;
  teachers.clear();
  const cards = document.createDocumentFragment();
  for (const teacher of list.teachers) {
    teacher.words = searchable([teacher.name, teacher.id, teacher.department, teacher.areas].join(" "));
    teacher.card = cards.appendChild(newCard(teacher, teachers.size));
    teachers.set(teacher.id, teacher);
  }
  setChildren($("#teachers"), cards);
  listDepartments();
  paint();
  filter();
  return true;
}

function describe(teacher, card) {
  $("h3", card).textContent = teacher.name;
  $(".avatar", card).textContent = [...teacher.name][0] || "";
  $(".meta", card).textContent = [teacher.department, teacher.id].filter(Boolean).join(" · ");
  $("button", card).dataset.teacher = teacher.id;
}

function newCard(teacher, index) {
  const card = $("#teacher-card").content.firstElementChild.cloneNode(true);
  const [heading, button] = [$("h3", card), $("button", card)];
  heading.id = `teacher-${index}`;
  describe(teacher, card);
  $(".areas", card).textContent = teacher.areas || "";
  $(".majors", card).textContent = teacher.majors ? phrase("majors", { majors: teacher.majors.join(" / ") }) : "";
  button.setAttribute("aria-describedby", heading.id);
  return card;
}

function listDepartments() {
  const select = $("#department");
  const chosen = select.value;
  const names = [...new Set([...teachers.values()].map((teacher) => teacher.department).filter(Boolean))];
  names.sort(new Intl.Collator("zh").compare);
  setChildren(select, select.options[0], ...names.map((name) => new Option(name, name, false, name === chosen)));
  select.hidden = names.length < 2;
}

// offer names what a teacher's button says, and the action behind it if there is one.
function offer(teacher, me, round) {
  const rank = me.choices.indexOf(teacher.id) + 1;
  const ranked = round.mode === "ranked";
  if (teacher.id === me.seat) return { label: "yours", mine: true };
  if (rank > 0) return { label: "listed", rank, mine: true };
  if (me.barred.includes(teacher.id)) return { label: "barred" };
  if (teacher.remain <= 0) return { label: "full" };
  if (me.state === "CONFIRMED" || !["upcoming", "open"].includes(round.phase)) return {};
  if (round.phase === "upcoming") return { label: "early" };
  if (!ranked) return me.seat ? { label: "switch", action: "switch" } : { label: "select", action: "select" };
  return me.choices.length < round.maxChoices ? { label: "add", action: "add" } : { label: "list-full" };
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function paint() {
  const [me, round] = [standing(), $("#round").dataset];
  for (const teacher of teachers.values()) {
    const { card, capacity } = teacher;
    const remain = Math.max(0, teacher.remain);
    const { label, action, rank, mine } = offer(teacher, me, round);
    const look = [remain, label, rank, deciding].join();
    if (look === teacher.look) continue;
    teacher.look = look;
    const button = $("button", card);
    button.hidden = !label;
    button.dataset.action = action || "";
    setText(button, label ? phrase(label, { rank }) : "");
    button.classList.toggle("primary", action !== "switch");
    enable(button, action);
    setText($(".remain", card), String(remain));
    setText($(".capacity", card), String(capacity));
    Object.assign($("progress", card), { max: Math.max(1, capacity), value: remain });
    card.dataset.seats = remain === 0 ? "none" : remain <= capacity / 4 ? "few" : "many";
    card.classList.toggle("mine", Boolean(mine));
  }
  for (const button of $$("#live [data-action]")) enable(button, round.phase === "open" && button.dataset.action);
}

// filter runs only when the reader asks, so that no card moves under a finger.
function filter() {
  const words = searchable($("#search").value).split(/\s+/);
  const [department, onlyOpen, { barred }] = [$("#department").value, $("#only-open").checked, standing()];
  let shown = 0;
  for (const teacher of teachers.values()) {
    const fits = words.every((word) => teacher.words.includes(word)) &&
      (!department || teacher.department === department) &&
      (!onlyOpen || (teacher.remain > 0 && !barred.includes(teacher.id)));
    teacher.card.hidden = !fits;
    if (fits) shown++;
  }
  $("#count").textContent = phrase("count", { shown, all: teachers.size });
  $("#no-teachers").hidden = shown > 0;
}

async function refreshSeats() {
  const seats = await read("seats");
  if (!seats) return;
  const { roster, round, remain } = seats;
  seen = seen || { roster, round };
  if (roster !== seen.roster || round !== seen.round) refresh();
  if (roster === seen.roster || (await loadTeachers())) seen = { roster, round };
  for (const teacher of teachers.values()) teacher.remain = remain[teacher.id] || 0;
  paint();
}

// showAnswer shows a rush's two usual answers by itself: thousands of pages get
// one in the same second, and a rendering costs the server more than a decision.
function showAnswer(event) {
  const { code, state, teacher_id: seat, version, replayed } = event.detail;
  if (replayed) return refreshSeats();
  if (code === "ok" && state === "SELECTED" && teachers.has(seat)) {
    event.preventDefault();
    amendLive(() => showSeat(seat, version));
    return;
  }
  if (code === "full") event.preventDefault();
  refreshSeats();
}

function showSeat(seat, version) {
  const [before, state, teacher] = [standing(), "SELECTED", teachers.get(seat)];
  const panel = $("#seated").content.firstElementChild.cloneNode(true);
  describe(teacher, panel);
  Object.assign(panel.dataset, { state, standing: JSON.stringify({ ...before, state, seat, version }) });
  $("#standing").replaceWith(panel);
  // A guess, until the next count arrives.
  teacher.remain = Math.min(teacher.remain, teacher.capacity - 1);
}

const send = (route, body, done) => decide(route, { ...body, version: standing().version }, done);

onAction({
  select: ({ teacher }) => send("select", { teacher_id: teacher }, phrase("done-select", named(teacher))),
  async switch({ teacher }) {
    const from = standing().seat;
    if (await ask("switch", { ...named(teacher), from: named(from).name })) {
      await send("switch", { from, to: teacher }, phrase("done-select", named(teacher)));
    }
  },
  async withdraw({ teacher }) {
    if (await ask("withdraw", named(teacher))) await send("withdraw", { teacher_id: teacher }, phrase("done-withdraw", named(teacher)));
  },
  add({ teacher }) {
    const list = [...standing().choices, teacher];
    return send("choices", { teacher_ids: list }, phrase("done-add", { ...named(teacher), rank: list.length }));
  },
  move({ teacher, by }) {
    const list = standing().choices;
    const at = list.indexOf(teacher);
    list.splice(at + Number(by), 0, ...list.splice(at, 1));
    return send("choices", { teacher_ids: list }, phrase("done-list"));
  },
  drop: ({ teacher }) => send("withdraw", { teacher_id: teacher }, phrase("done-list")),
});

document.addEventListener("pagechange", paint);
document.addEventListener("decided", showAnswer);
$("#filters").addEventListener("input", filter);
$("#filters").addEventListener("submit", (event) => event.preventDefault());

async function start() {
  paint();
  resume();
  while (!(await loadTeachers())) await sleep(jitter(3000));
  every(4000, refreshSeats);
  every(30000, refresh);
}

start();
