// Searches and sorts a teacher's list, which the server renders whole into #live.

import { $, $$, reader, recall, remember } from "./page.js";

export const rows = () => $$("#applicants tbody tr");

// listKey is where this tab remembers something about the list that it shows.
export const listKey = (what) => `${what} ${reader} ${$("#round").dataset.name} ${$("#desk").dataset.list}`;

const collator = new Intl.Collator("zh", { numeric: true });
const numberSigns = { grade: -1, classRank: 1, rank: 1, position: 1 };

// An empty value comes last in every order.
function compare(a, b, key) {
  if (!a[key] || !b[key]) return Number(!a[key]) - Number(!b[key]);
  return key in numberSigns ? numberSigns[key] * (a[key] - b[key]) : collator.compare(a[key], b[key]);
}

const searchable = (text) => text.normalize("NFKC").toLowerCase();

let view = recall(listKey("view")) || { text: "", order: "" };

function search() {
  const words = searchable(view.text).split(/\s+/);
  for (const row of rows()) {
    const text = searchable($$("[data-found]", row).map((part) => part.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
  $("#none-found").hidden = rows().some((row) => !row.hidden);
}

// arrange applies the search and the order to rows that were rendered anew.
export function arrange() {
  const order = $("#order");
  if (!order) return;
  if ($("#find").value !== view.text) $("#find").value = view.text;
  if ([...order.options].some((option) => option.value === view.order)) order.value = view.order;
  const before = rows();
  const sorted = [...before].sort((a, b) => compare(a.dataset, b.dataset, order.value) || compare(a.dataset, b.dataset, "student"));
  if (sorted.some((row, i) => row !== before[i])) {
    const focused = document.activeElement; // moving a row takes the focus from it
    for (const row of sorted) row.parentNode.append(row);
    focused.focus({ preventScroll: true });
  }
  search();
}

for (const type of ["input", "change"]) {
  $("#live").addEventListener(type, ({ target }) => {
    if (target.id !== "find" && target.id !== "order") return;
    view = { text: $("#find").value, order: $("#order").value };
    remember(listKey("view"), view);
    if (target.id === "order") arrange();
    else search();
  });
}
