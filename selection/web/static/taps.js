// A double tap is one action. By its second tap, a row may have moved or a
// dialog or another page may have opened, so that tap is dropped whatever it hits.

import { recall, remember } from "./dom.js";

const doubleTapTime = 400;
const doubleTapPixels = 40;

let lastTap = recall("tap");

// A tap's time is when the finger came down, however long a busy page took to hear of it.
const tapOf = (event) => ({ at: Date.now() - (performance.now() - event.timeStamp), x: event.clientX, y: event.clientY });
const repeats = (tap) => lastTap && Math.abs(tap.at - lastTap.at) < doubleTapTime && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < doubleTapPixels;

function dropRepeatedTap(event) {
  if (event.detail === 0) return; // from the keyboard or a script
  const tap = tapOf(event);
  const repeated = repeats(tap);
  if (repeated) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  // Someone who taps away at a button that is still off must get through when it comes on.
  const acts = event.target.closest("button:not([aria-disabled=true]), a[href], summary");
  lastTap = repeated || acts ? tap : null;
  remember("tap", lastTap);
}

addEventListener("click", dropRepeatedTap, true);
// A field takes the focus before the click, and would bring up a phone's keyboard.
addEventListener("mousedown", (event) => repeats(tapOf(event)) && event.preventDefault(), true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && !event.target.matches("textarea") && event.preventDefault(), true);
