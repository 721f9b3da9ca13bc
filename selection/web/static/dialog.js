// Modal dialogs, made of plain elements because iOS has no <dialog> before 15.4.

import { $, $$, phrase } from "./dom.js";

const open = []; // the uppermost last

export const dialogIsOpen = () => open.length > 0;

const controlsOf = (dialog) => $$("a[href], button, input, select, textarea, summary, [tabindex='0']", dialog).filter((control) => !control.disabled && control.offsetParent);

// showDialog shows an element of the class "modal". It resolves to the data-answer
// of the button that closed it, or to "" after Escape.
export function showDialog(dialog) {
  if (!dialog.hidden) return Promise.resolve("");
  return new Promise((resolve) => {
    open.push({ dialog, resolve, opener: document.activeElement });
    dialog.hidden = false;
    ($("[data-focus]", dialog) || controlsOf(dialog)[0]).focus();
  });
}

// closeDialog closes the uppermost dialog, if there is one.
export function closeDialog(answer = "") {
  if (!dialogIsOpen()) return;
  const { dialog, resolve, opener } = open.pop();
  dialog.hidden = true;
  // The opener may have been rendered again meanwhile.
  (document.getElementById(opener.id) || opener).focus({ preventScroll: true });
  resolve(answer);
}

// ask resolves to whether the reader agreed to the question and its button, both phrases.
export async function ask(key, values) {
  if (!$("#question").hidden) return false;
  $("#question-text").textContent = phrase(`ask-${key}`, values);
  $("#question [value=yes]").textContent = phrase(`yes-${key}`);
  return (await showDialog($("#question"))) === "yes";
}

function keepFocusInside(event) {
  const controls = controlsOf(open[open.length - 1].dialog);
  const next = controls.indexOf(document.activeElement) + (event.shiftKey ? -1 : 1);
  event.preventDefault();
  controls[next < 0 ? controls.length - 1 : next % controls.length].focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeDialog();
  if (event.key === "Tab" && dialogIsOpen()) keepFocusInside(event);
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest(".modal [data-answer]");
  if (button) closeDialog(button.dataset.answer);
});
