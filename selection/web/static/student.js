// The student's page. Where they stand is rendered by the server into #live, and one
// poll brings the seats in view and says when that rendering is out of date.

import { $, $$, amendLive, ask, every, isLeaving, notify, phrase, refresh } from "./page.js";
import { decide, deciding, enable, onAction, resume } from "./decide.js";
import { describeTeacher, loadOffers, offers, paintOffers } from "./offers.js";
import { paintPlan, planned, sendable, setPlan } from "./plan.js";
import { noteFreed, noteFull, noteSeats, noteTaken, read, seatsOf, standing } from "./seats.js";

// With its jitter and the age of the server's count, this shows a rejection within five seconds.
const pollEvery = 3200;
// A ranked round's polls carry no version, as its rise would give a result away.
const rankedRefreshEvery = 30000;

const mode = () => $("#round").dataset.mode;
const find = (choices, id) => choices.find((choice) => choice.id === id);
const brief = ({ id, teacher, name }) => ({ id, teacher, name });
const newsNow = () => ($("#news") ? `${standing().version} ${$("#news").textContent}` : "");

let toldNews = newsNow();
let listedFor = standing().stamp;

function paint() {
  if (isLeaving()) return;
  const [me, round] = [standing(), $("#round").dataset];
  paintOffers(me, round);
  paintPlan(me, round);
  for (const button of $$("#live [data-action]")) enable(button, round.phase === "open" && button.dataset.action);
  $("#glance-standing").textContent = $$("#standing h2, #standing h3").map((heading) => heading.textContent).join(" · ");
  tellOfChanges(me);
}

let toldFilled = false;

// tellOfChanges leaves the notice to a decision under way. The standing says the same.
function tellOfChanges(me) {
  const news = newsNow();
  if (news && news !== toldNews && !deciding) notify("news", $("#news").textContent);
  toldNews = news;
  const filled = $("#filled");
  if (filled) filled.hidden = !seatsOf(me.held, me).full;
  const isFilled = Boolean(filled) && !filled.hidden;
  if (isFilled && !toldFilled && !deciding) notify("news", filled.innerText);
  toldFilled = isFilled;
}

async function poll() {
  const { major, type, held } = standing();
  const inView = [...offers, ...planned(), ...(held ? [held] : [])];
  const answer = await read("seats", {}, { method: "POST", body: JSON.stringify({ major, type, ids: inView.map(({ id }) => id) }) });
  if (!answer || isLeaving()) return;
  inView.forEach((choice, i) => noteSeats(choice, answer.seats[i], answer.countedAt));
  const me = standing();
  if (!deciding && (answer.stamp !== me.stamp || answer.version > me.version)) await refresh();
  if (isLeaving()) return;
  paint();
  if (listedFor === standing().stamp) return;
  listedFor = standing().stamp;
  loadOffers();
}

// showAnswer brings the cards into line with an answer. It shows a rush's two usual answers by itself:
// thousands of pages get one in the same second, and a rendering costs the server more than a decision.
function showAnswer(event) {
  const { code, state, version, limit, replayed, teacher_id: teacher, topic_id: topic, about: { wishes = [], left } } = event.detail;
  const got = code === "ok" && find(wishes, topic || teacher);
  const wereFull = code === "full" ? wishes : wishes.slice(0, Math.max(wishes.indexOf(got), 0));
  if (wishes.length > 1 && got) notify("good", phrase(wereFull.length > 0 ? "done-backup" : "done-select", got));
  if (wishes.length > 1 && code === "full") notify("bad", phrase("all-full"));
  if (replayed) return; // the counts may have it already
  wereFull.forEach((wish, i) => noteFull(wish, i === 0 && limit));
  if (code === "full") event.preventDefault();
  if (code !== "ok" || mode() !== "rush") return;
  if (left) noteFreed(left);
  if (!got) return;
  noteTaken(got);
  const offer = find(offers, got.id);
  if (!offer || state !== "SELECTED") return;
  event.preventDefault();
  amendLive(() => showSeat(offer, version));
}

function showSeat(offer, version) {
  const state = "SELECTED";
  const panel = $("#seated").content.firstElementChild.cloneNode(true);
  describeTeacher(offer, panel);
  $(".topic-title", panel).textContent = offer.title || "";
  Object.assign(panel.dataset, { state, standing: JSON.stringify({ ...standing(), state, version, held: brief(offer) }) });
  $("#standing").replaceWith(panel);
}

// field names a choice in a request, as the round has it.
const field = (suffix) => `${standing().byTopic ? "topic" : "teacher"}_${suffix}`;
const send = (route, body, done, about) => decide(route, { ...body, version: standing().version }, done, about);
const granted = (choice) => phrase(mode() === "apply" ? "done-apply" : "done-select", choice);

function select(wishes) {
  const [first, ...backups] = wishes.map(({ id }) => id);
  return send("select", { [field("id")]: first, backups }, granted(wishes[0]), { name: wishes[0].name, wishes: wishes.map(brief) });
}

function saveList(list, choice) {
  return send("choices", { [field("ids")]: list.map(({ id }) => id) }, phrase("done-add", { name: choice.name, rank: list.indexOf(choice) + 1 }));
}

function moved(list, choice, by) {
  const others = list.filter((each) => each !== choice);
  others.splice(list.indexOf(choice) + Number(by), 0, choice);
  return others;
}

onAction({
  select: ({ choice }) => select([find(offers, choice)]),
  async switch({ choice }) {
    const [from, to] = [standing().held, brief(find(offers, choice))];
    if (await ask(mode() === "apply" ? "reapply" : "switch", { name: to.name, from: from.name })) {
      await send("switch", { from: from.id, to: to.id }, granted(to), { name: to.name, wishes: [to], left: from });
    }
  },
  async withdraw() {
    const { held } = standing();
    if (await ask(mode() === "apply" ? "unapply" : "withdraw", held)) await send("withdraw", { [field("id")]: held.id }, phrase("done-withdraw", held), { left: held });
  },
  add: ({ choice }) => saveList([...standing().choices, find(offers, choice)], find(offers, choice)),
  move({ choice, by }) {
    const list = standing().choices;
    return saveList(moved(list, find(list, choice), by), find(list, choice));
  },
  drop: ({ choice }) => send("withdraw", { [field("id")]: choice }, phrase("done-drop", find(standing().choices, choice))),
  plan: ({ choice }) => setPlan([...planned(), find(offers, choice)]),
  movePlanned: ({ choice, by }) => setPlan(moved(planned(), find(planned(), choice), by)),
  unplan: ({ choice }) => setPlan(planned().filter(({ id }) => id !== choice)),
  sendPlan: () => select(sendable(standing())),
});

document.addEventListener("pagechange", paint);
document.addEventListener("decided", showAnswer);

async function start() {
  paint();
  resume();
  await loadOffers();
  every(pollEvery, poll);
  every(rankedRefreshEvery, () => mode() === "ranked" && refresh());
}

start();
