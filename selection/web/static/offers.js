// The cards of teachers or topics: one page of a search, which the server answers from memory.

import { $, isLeaving, jitter, notify, phrase, requestPart, setChildren, showDialog, siteRoot, sleep, who } from "./page.js";
import { deciding, enable } from "./decide.js";
import { mayPlan, planIsFull, planned } from "./plan.js";
import { noteSeats, read, seatsOf, standing } from "./seats.js";

const typingPause = 250;

export let offers = []; // each a choice, with its texts and its card
let page = 1;
let onlyTeacher = "";
let latestSearch = 0;

// loadOffers tries until it has them. It runs only when the reader asks or the round
// or roster changes, so that no card moves under a finger.
export async function loadOffers() {
  const mine = ++latestSearch;
  const { major, type } = standing();
  const query = { major, type, page, q: $("#search").value, department: $("#department").value, teacher: onlyTeacher, available: $("#only-open").checked ? "1" : "" };
  while (mine === latestSearch && !isLeaving()) {
    const list = await read("offers", query);
    if (list) return mine === latestSearch && !isLeaving() && showList(list);
    await sleep(jitter(2000));
  }
}

function showList({ cards, countedAt, byTopic, found, all, size, departments = [] }) {
  const pages = Math.max(1, Math.ceil(found / size));
  if (page > pages) return turnTo(pages);
  const focused = $("#offers").contains(document.activeElement) && document.activeElement.id;
  offers = cards;
  for (const offer of offers) noteSeats(offer, offer.seats, countedAt);
  setChildren($("#offers"), ...offers.map((offer) => (offer.card = newCard(offer))));
  const kind = byTopic ? "topics" : "teachers";
  $("#offers-heading").textContent = phrase(`heading-${kind}`);
  $("#search").placeholder = phrase(`search-${kind}`);
  $("#count").textContent = phrase("count", { shown: found, all });
  $("#no-offers").hidden = found > 0;
  $("#offer-pages").hidden = pages === 1;
  $("#offer-page").textContent = phrase("page", { page, pages });
  $("#previous-offers").disabled = page === 1;
  $("#next-offers").disabled = page === pages;
  listDepartments(departments);
  document.dispatchEvent(new Event("pagechange"));
  if (focused) (document.getElementById(focused) || $("#offers-heading")).focus({ preventScroll: true });
}

function listDepartments(names) {
  const select = $("#department");
  const chosen = select.value;
  setChildren(select, select.options[0], ...names.map((name) => new Option(name, name, false, name === chosen)));
  select.value = names.includes(chosen) ? chosen : "";
  select.hidden = names.length < 2;
}

// describeTeacher fills in a "person".
export function describeTeacher(offer, element) {
  $(".avatar", element).textContent = [...offer.teacherName][0] || "";
  ($(".link", element) || $("h3", element)).textContent = offer.teacherName;
  $(".meta", element).textContent = [offer.department, offer.teacher].filter(Boolean).join(" · ");
}

function newCard(offer) {
  const card = $("#offer-card").content.firstElementChild.cloneNode(true);
  const heading = $(".link", card);
  describeTeacher(offer, card);
  if (offer.title) {
    heading.textContent = offer.title;
    $(".meta", card).textContent = [who(offer.teacherName, offer.teacher), offer.department].filter(Boolean).join(" · ");
  }
  heading.id = `about-${offer.id}`;
  heading.addEventListener("click", () => showDetails(offer));
  $(".summary", card).textContent = offer.summary || "";
  $(".open-to", card).textContent = offer.openTo ? phrase("majors", { majors: offer.openTo.join(" / ") }) : "";
  for (const name of ["choose", "to-plan"]) {
    const button = $(`.${name}`, card);
    button.id = `${name}-${offer.id}`;
    button.dataset.choice = offer.id;
    button.setAttribute("aria-describedby", heading.id);
  }
  return card;
}

async function showDetails(offer) {
  const query = new URLSearchParams({ teacher: offer.teacher, topic: offer.title ? offer.id : "" });
  const reply = await requestPart(`${siteRoot}/student/offer?${query}`);
  if (isLeaving()) return;
  if (reply.status !== 200) return notify("bad", phrase("unreachable"));
  $("#details > div").innerHTML = reply.text;
  if ((await showDialog($("#details"))) !== "topics") return;
  $("#filters").reset();
  showOnly(offer.teacher, who(offer.teacherName, offer.teacher));
}

function showOnly(teacher, name) {
  onlyTeacher = teacher;
  $("#one-teacher").hidden = !teacher;
  $("#one-teacher").textContent = phrase("one-teacher", { name });
  turnTo(1);
}

async function turnTo(number) {
  page = number;
  await loadOffers();
  if (!isLeaving()) $("#offers-heading").focus();
}

// buttonFor names what a card's button says, and the action behind it if there is one.
function buttonFor(offer, seats, me, round) {
  const rank = me.choices.findIndex(({ id }) => id === offer.id) + 1;
  if (me.held && me.held.id === offer.id) return { label: me.state === "SELECTING" ? "applied" : "yours", mine: true };
  if (rank > 0) return { label: "listed", rank, mine: true };
  if (seats.barred) return { label: seats.barred };
  if (seats.full) return { label: "full" };
  if (me.state === "CONFIRMED" || !["upcoming", "open"].includes(round.phase)) return {};
  if (round.phase === "upcoming") return { label: "early" };
  if (me.held) return { label: "switch", action: "switch" };
  if (round.mode !== "ranked") return { label: round.mode === "apply" ? "apply" : "select", action: "select" };
  if (me.choices.length >= round.maxChoices) return { label: "list-full" };
  const withTeacher = me.choices.filter(({ teacher }) => teacher === offer.teacher).length;
  return me.maxPerTeacher > 0 && withTeacher >= me.maxPerTeacher ? { label: "teacher-listed" } : { label: "add", action: "add" };
}

function planButtonFor(offer, seats, me, round) {
  const rank = planned().findIndex(({ id }) => id === offer.id) + 1;
  if (!mayPlan(me, round) || seats.barred) return {};
  if (rank > 0) return { label: "planned", rank };
  // Once a rush is open, a second button would only be in the way of someone who has no plan.
  const wanted = round.phase === "upcoming" || planned().length > 0;
  return wanted && !seats.full && !planIsFull() ? { label: "plan", action: "plan" } : {};
}

function paintButton(button, { label, rank, action }) {
  button.hidden = !label;
  button.dataset.action = action || "";
  button.textContent = phrase(label, { rank });
  enable(button, action);
}

function limitNote(offer, { full, quota }, me) {
  if (full === "teacher" && (quota || offer.title)) return phrase("limit-teacher");
  return quota ? phrase("limit-quota", { type: me.type, remain: quota[0], capacity: quota[1] }) : "";
}

export function paintOffers(me, round) {
  for (const offer of offers) {
    const { card } = offer;
    const seats = seatsOf(offer, me);
    const [choose, plan] = [buttonFor(offer, seats, me, round), planButtonFor(offer, seats, me, round)];
    const look = JSON.stringify([seats, choose, plan, deciding]);
    if (look === offer.look) continue;
    offer.look = look;
    paintButton($(".choose", card), choose);
    paintButton($(".to-plan", card), plan);
    $(".choose", card).classList.toggle("primary", choose.action !== "switch");
    const { remain, capacity } = seats;
    $(".remain", card).textContent = remain;
    $(".capacity", card).textContent = capacity;
    $(".limit", card).textContent = limitNote(offer, seats, me);
    Object.assign($("progress", card), { max: Math.max(1, capacity), value: remain });
    card.dataset.seats = remain === 0 ? "none" : remain <= capacity / 4 ? "few" : "many";
    card.classList.toggle("mine", Boolean(choose.mine));
  }
}

let typingTimer;

function searchSoon({ target }) {
  clearTimeout(typingTimer);
  page = 1;
  typingTimer = setTimeout(loadOffers, target.id === "search" ? typingPause : 0);
}

// Older browsers tell of a box or a menu by "change" alone.
$("#search").addEventListener("input", searchSoon);
for (const id of ["#department", "#only-open"]) $(id).addEventListener("change", searchSoon);
$("#filters").addEventListener("submit", (event) => event.preventDefault());
$("#one-teacher").addEventListener("click", () => showOnly("", ""));
$("#previous-offers").addEventListener("click", () => turnTo(Math.max(page - 1, 1)));
$("#next-offers").addEventListener("click", () => turnTo(page + 1));
