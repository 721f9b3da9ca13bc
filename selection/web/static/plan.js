// A first choice and its backups, arranged before a rush opens. The server learns of them only at the click.

import { $, $$, phrase, reader, setChildren, who, withStorage } from "./page.js";
import { enable } from "./decide.js";
import { seatsOf } from "./seats.js";

const storageKey = () => `plan ${reader} ${$("#round").dataset.name}`;
let loadedKey;
let choices;

export function planned() {
  if (loadedKey !== storageKey()) {
    loadedKey = storageKey();
    choices = withStorage(() => JSON.parse(localStorage.getItem(loadedKey))) || [];
    listPlan();
  }
  return choices;
}

export const mayPlan = (me, round) => round.mode === "rush" && me.state === "INIT" && ["upcoming", "open"].includes(round.phase);
export const planIsFull = () => planned().length >= Number($("#plan").dataset.most);

// sendable leaves out what the student may not ask for, since one such choice would refuse them all.
export const sendable = (me) => planned().filter((choice) => !seatsOf(choice, me).barred);

export function setPlan(list) {
  const focused = $("#planned").contains(document.activeElement) && document.activeElement.id;
  choices = list.map(({ id, teacher, name, title, teacherName }) => ({ id, teacher, name, title, teacherName }));
  withStorage(() => (list.length > 0 ? localStorage.setItem(storageKey(), JSON.stringify(choices)) : localStorage.removeItem(storageKey())));
  listPlan();
  if (focused) (document.getElementById(focused) || $("#plan")).focus();
  document.dispatchEvent(new Event("pagechange"));
}

function listPlan() {
  setChildren($("#planned"), ...choices.map((choice, i) => {
    const row = $("#planned-choice").content.firstElementChild.cloneNode(true);
    $(".rank", row).textContent = i + 1;
    $("strong", row).textContent = choice.title || choice.teacherName;
    $(".whose", row).textContent = choice.title ? who(choice.teacherName, choice.teacher) : choice.teacher;
    $$("button", row).forEach((button, n) => {
      button.id = `plan-${["up", "down", "drop"][n]}-${choice.id}`;
      button.dataset.choice = choice.id;
      button.setAttribute("aria-label", button.dataset.label.split("{name}").join(choice.name));
    });
    return row;
  }));
}

export function paintPlan(me, round) {
  const list = planned();
  $("#plan").hidden = !mayPlan(me, round) || (list.length === 0 && round.phase === "open");
  $("#send-plan").hidden = list.length === 0;
  enable($("#send-plan"), round.phase === "open" && sendable(me).length > 0);
  $$("#planned li").forEach((row, i) => {
    const { barred, full } = seatsOf(list[i], me);
    $(".state", row).textContent = phrase(barred || (full && "full"));
    const [up, down, drop] = $$("button", row);
    enable(up, i > 0);
    enable(down, i < list.length - 1);
    enable(drop, true);
  });
}

// Another tab of this student's has changed the plan.
addEventListener("storage", ({ key }) => {
  if (key !== loadedKey) return;
  loadedKey = undefined;
  document.dispatchEvent(new Event("pagechange"));
});
