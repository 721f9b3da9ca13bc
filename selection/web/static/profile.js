// A teacher's profile.

import { notify, phrase } from "./page.js";
import { onSave, send } from "./writing.js";

onSave(async (fields) => {
  const saved = await send("profile", fields);
  if (saved) notify("good", phrase("saved"));
  return saved;
});
