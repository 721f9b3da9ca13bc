// The files that answer the office's forms.

import { $, $$, request, siteRoot } from "./page.js";

// attach makes a link save the response's file. It throws if the file was cut short.
async function attach(link, response) {
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
}

export async function saveFile(response) {
  const link = document.createElement("a");
  await attach(link, response);
  link.click();
}

export const isCodeFile = (response) => response.headers.has("X-Code-File");

// receiveCodes saves a file of access codes. The old ones work until the server hears that it has arrived.
export async function receiveCodes(response, show) {
  const content = $("#downloaded").content.cloneNode(true);
  const link = $("a", content);
  const states = $$("[data-state]", content);
  await attach(link, response);
  show(content);
  link.click();
  const body = new URLSearchParams({ file: response.headers.get("X-Code-File"), stamp: "arrived" });
  const { status } = await request(`${siteRoot}/office/codes/use`, { method: "POST", body });
  const state = { 200: "used", 409: "refused" }[status] || "unknown";
  for (const line of states) line.hidden = line.dataset.state !== state;
}
