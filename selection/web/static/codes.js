// A file of access codes. The server keeps the old codes until it hears that the file has arrived.

import { $, $$, request, siteRoot } from "./page.js";

export const isCodeFile = (response) => response.headers.has("X-Code-File");

// receiveCodes saves the file, and only then puts its codes to use. It throws if the file was cut short.
export async function receiveCodes(response, show) {
  const file = await response.blob();
  const content = $("#downloaded").content.cloneNode(true);
  const link = $("a", content);
  const states = $$("[data-state]", content);
  link.href = URL.createObjectURL(file);
  link.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
  show(content);
  link.click();
  const body = new URLSearchParams({ file: response.headers.get("X-Code-File"), stamp: "arrived" });
  const { status } = await request(`${siteRoot}/office/codes/use`, { method: "POST", body });
  const state = { 200: "used", 409: "refused" }[status] || "unknown";
  for (const line of states) line.hidden = line.dataset.state !== state;
}

// Only the browser knows the address under which people reach the site.
for (const field of $$("#slips [name=address]")) field.value = field.value || `${location.origin}${siteRoot}/`;
