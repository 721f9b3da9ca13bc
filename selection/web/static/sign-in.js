import { $, phrase, postToAPI, siteRoot } from "./page.js";

const form = $("#sign-in");
const submit = $("[type=submit]", form);
const { role, account, code } = form.elements;

// The office's shared account needs no ID.
function showRole() {
  account.required = role.value !== "office";
  $("#account-label").textContent = phrase(`account-${role.value}`);
}

async function signIn(event) {
  event.preventDefault();
  submit.disabled = true;
  const id = account.value.trim() || (role.value === "office" ? "office" : "");
  const body = JSON.stringify({ role: role.value, id, code: code.value, cookie: true });
  const reply = await postToAPI("sessions", body);
  if (reply.status === 200) return location.replace(`${siteRoot}/`);
  $("#problem").textContent = phrase(`refused-${reply.json.code}`) || reply.json.message || phrase("unreachable");
  submit.disabled = false;
  code.focus();
}

form.addEventListener("change", showRole);
form.addEventListener("submit", signIn);
submit.disabled = false;
showRole();
