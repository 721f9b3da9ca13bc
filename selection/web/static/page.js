// What every page has. A page's own script imports from here.

import "./taps.js";
import { $, notify } from "./dom.js";

export * from "./dom.js";
export * from "./dialog.js";
export * from "./session.js";
export * from "./live.js";

$("#notice-close").addEventListener("click", () => notify("", ""));
document.documentElement.dataset.started = "";
