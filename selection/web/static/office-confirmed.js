// What became of a step that the office confirmed. Each confirmation has a name that this tab
// remembers until a reply comes, so that after a reload or a lost reply it can ask the server.

import { jitter, notify, phrase, reader, recall, remember, request, sessionEnded, siteRoot, sleep } from "./page.js";

// beginStep returns a new confirmation. Its question and done are the step's words before and after.
export function beginStep(question, done) {
  const step = { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), reader, question, done };
  remember("confirmed step", step);
  return step;
}

export const endStep = () => remember("confirmed step", null);

// wasMade asks until the server answers, which is final. It stays pending if the session has ended.
export async function wasMade({ id }) {
  for (;;) {
    const { status, headers } = await request(`${siteRoot}/office/settle`, { method: "POST", body: new URLSearchParams({ id }) });
    if (status === 401) return new Promise(() => sessionEnded("unknown"));
    if (headers.has("X-Made")) return headers.get("X-Made") === "true";
    notify("wait", phrase("settling"));
    await sleep(jitter(2000));
  }
}

// tellOutcome reloads first if the step was made, since the page may be from before it.
export function tellOutcome(step, made) {
  endStep();
  if (!made) return notify("bad", phrase("was-not-made", { step: step.question }));
  remember("step made", step.done);
  location.reload();
}

// settleEarlierStep tells of a step that the last page in this tab did not hear the end of.
export async function settleEarlierStep() {
  const [done, step] = [recall("step made"), recall("confirmed step")];
  remember("step made", null);
  if (done) notify("news", phrase("was-made", { step: done }));
  if (step?.reader !== reader) return;
  notify("wait", phrase("settling"));
  tellOutcome(step, await wasMade(step));
}
