// A list of prompts that is worked through from the keyboard. A key presses the control with its `data-key`.
// Keys go by `event.code`, their place on the keyboard, so they are the same on an Arabic layout.

import { requestJson } from "../http.js";

const list = document.getElementById("queue");
const rows = [...(list?.children ?? [])];
const selectAll = document.getElementById("select-all");
const boxOf = (row) => row.querySelector("input");

export let current = rows[0];
let sending = Promise.resolve();
let unsent = 0;

export function moveTo(row) {
  current?.removeAttribute("aria-current");
  current = row;
  current?.setAttribute("aria-current", "true");
  // Past the last row, Enter goes on to the next page, and no key decides the last row twice.
  const focus = current ?? document.getElementById("onward");
  focus.focus({ preventScroll: true });
  focus.scrollIntoView({ block: "nearest" });
}

export function step(by) {
  moveTo(rows[Math.max((current ? rows.indexOf(current) : rows.length) + by, 0)]);
}

export function show(row, outcome, tone) {
  Object.assign(row.querySelector("[data-outcome]"), { textContent: outcome, className: `badge ${tone}`, hidden: false });
  row.toggleAttribute("data-decided", tone !== "warn");
}

/** Posts after all that was asked before, so that a change of mind lands last. */
export function send(url, json) {
  unsent += 1;
  const sent = sending.then(() => requestJson(url, { json })).finally(() => (unsent -= 1));
  sending = sent.catch(() => {});
  return sent;
}

/** Acts on the selected rows, or else on the current one, and moves on without waiting for the server. */
export async function decide(url, body, outcome, tone) {
  const selected = rows.filter((row) => boxOf(row).checked);
  const targets = selected.length ? selected : current ? [current] : [];
  if (!targets.length) return;
  for (const box of [selectAll, ...selected.map(boxOf)]) box.checked = false;
  moveTo(rows[rows.indexOf(targets.at(-1)) + 1]);
  try {
    const { prompts } = await send(url, { ids: targets.map((row) => Number(row.dataset.id)), ...body });
    for (const row of targets) {
      if (prompts.some(({ id }) => id === Number(row.dataset.id))) show(row, outcome, tone);
      else show(row, list.dataset.passedOver, "warn");
    }
  } catch (error) {
    for (const row of targets) show(row, error.message, "warn");
    targets[0].scrollIntoView({ block: "nearest" });
  }
}

const MOVES = { ArrowDown: 1, KeyJ: 1, ArrowUp: -1, KeyK: -1 };

function onKey(event) {
  const isTyping = event.target.matches("select, textarea, input:not([type=checkbox])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const code = event.code.replace(/^Numpad(?=\d)/, "Digit");
  const control = code === "KeyX" ? current && boxOf(current) : document.querySelector(`[data-key="${code}"]`);
  if (!(code in MOVES) && !control) return;
  event.preventDefault();
  if (code in MOVES) step(MOVES[code]);
  // A key that is held down must not decide prompts that nobody has read.
  else if (!event.repeat) control.click();
}

if (list) {
  moveTo(current);
  document.addEventListener("keydown", onKey);
  for (const row of rows) row.addEventListener("click", () => row !== current && moveTo(row));
  selectAll.addEventListener("change", () => rows.forEach((row) => (boxOf(row).checked = selectAll.checked)));
  document.getElementById("onward").addEventListener("click", (event) => {
    event.preventDefault();
    sending.then(() => location.assign(event.target.href));
  });
  addEventListener("beforeunload", (event) => unsent && event.preventDefault());
}
