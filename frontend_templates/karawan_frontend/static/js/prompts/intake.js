// Sends the form of new text. The server may answer with a question: which column holds the sentences?

import { request } from "../http.js";

const form = document.getElementById("intake");
const { column, file, text } = form.elements;
const [button, progress, refusal] = ["button", "progress", "[role=alert]"].map((part) => form.querySelector(part));

function offer(columns) {
  column.replaceChildren(...columns.map((name) => new Option(name, name)));
  column.disabled = document.getElementById("column").hidden = columns.length === 0;
  if (columns.length) column.focus();
}

function setBusy(busy) {
  button.disabled = busy;
  progress.hidden = !busy;
}

for (const field of [file, text]) field.addEventListener("input", () => offer([]));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  refusal.textContent = "";
  setBusy(true);
  try {
    const response = await request(form.action, { method: "POST", body: new FormData(form) });
    if (response.status === 204) location.assign(response.headers.get("location"));
    else offer((await response.json()).columns);
  } catch (error) {
    refusal.textContent = error.message;
  } finally {
    setBusy(false);
  }
});
