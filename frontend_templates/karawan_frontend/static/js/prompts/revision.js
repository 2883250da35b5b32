// Approving, rejecting, sharing and editing the prompts of the list.

import { current, decide, moveTo, send, show, step } from "./list.js";

const [decisions, editor, approve] = ["decisions", "editor", "approve"].map((id) => document.getElementById(id));
let edited;

function setEditing(row) {
  edited = row;
  [editor.hidden, decisions.hidden] = [!row, Boolean(row)];
  editor.querySelector("[role=alert]").textContent = "";
  if (!row) return moveTo(current);
  editor.elements.text.value = row.querySelector(".prompt").textContent;
  editor.elements.text.focus();
}

async function save(event) {
  event.preventDefault();
  const row = edited;
  try {
    const { prompts } = await send("/api/prompts/edit", { id: Number(row.dataset.id), text: editor.elements.text.value });
    row.querySelector(".prompt").textContent = prompts[0].text;
    show(row, approve.dataset.outcome, "good");
    setEditing(null);
    if (row === current) step(1);
  } catch (error) {
    editor.querySelector("[role=alert]").textContent = error.message;
  }
}

decisions?.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button || edited) return;
  const { reason, outcome } = button.dataset;
  if (reason) decide("/api/prompts/reject", { reason }, button.lastChild.textContent, "bad");
  else if (button === approve) decide("/api/prompts/approve", {}, outcome, "good");
  else setEditing(current);
});

decisions?.addEventListener("change", ({ target: share }) => {
  decide("/api/prompts/share", { dialect: share.value }, `+ ${share.selectedOptions[0].text}`, "good");
  share.value = "";
});

editor?.addEventListener("submit", save);
editor?.addEventListener("reset", () => setEditing(null));
editor?.addEventListener("keydown", (event) => event.code === "Escape" && editor.reset());
