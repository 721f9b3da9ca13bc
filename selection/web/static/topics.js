// A teacher's topics. The server renders them into #live, beside the form for one.

import { $, ask, keepFresh, notify, phrase, reader, recall, refresh, remember, requestPart, siteRoot, who } from "./page.js";
import { forgetDraft, onSave, send } from "./writing.js";

const newsKey = `topic sent ${reader}`;
const nameOf = ({ id, title, proposal }) => ({ topic: who(proposal ? proposal.title : title, id) });

// The page is loaded again, which empties the form for the next topic.
onSave(async (fields) => {
  const topic = await send("proposals", { ...fields, capacity: Number(fields.capacity), topic_id: $("#writing").dataset.topic });
  if (!topic) return false;
  remember(newsKey, phrase(topic.proposal ? "proposed" : "as-approved", nameOf(topic)));
  location.assign(location.pathname);
  return true;
});

async function withdraw(id, about) {
  if (await send("topics/withdraw", { topic_id: id })) notify("good", phrase("withdrawn", about));
}

// Proposing what was approved takes back the edit.
async function discard(id, about) {
  const { topics = [] } = (await requestPart(`${siteRoot}/api/v1/proposals`)).json;
  const approved = topics.find((topic) => topic.id === id);
  if (!approved) return notify("bad", phrase("unreachable"));
  if (await send("proposals", { ...approved, topic_id: id })) notify("good", phrase("as-approved", about));
}

$("#live").addEventListener("click", async ({ target }) => {
  const step = target.dataset.do;
  if (!step) return;
  const { topic, title } = target.closest("article").dataset;
  const about = { topic: who(title, topic) };
  if (!(await ask(step, about))) return;
  await { withdraw, discard }[step](topic, about);
  await refresh();
});
if ($("#leave")) $("#leave").addEventListener("click", forgetDraft);

if (recall(newsKey)) notify("good", recall(newsKey));
remember(newsKey, null);
keepFresh(30000);
