// Giving the prompts of the list one domain with one key, or two.

import { decide } from "./list.js";

const two = document.getElementById("two");
let chosen = [];

function reset() {
  for (const button of chosen) button.removeAttribute("aria-pressed");
  chosen = [];
}

function choose(button) {
  if (!chosen.includes(button)) chosen.push(button);
  button.setAttribute("aria-pressed", "true");
  if (two.checked && chosen.length < 2) return;
  const names = chosen.map((each) => each.lastChild.textContent).join(" + ");
  decide("/api/prompts/label", { domains: chosen.map((each) => each.dataset.domain) }, names, "good");
  two.checked = false;
  reset();
}

two?.addEventListener("change", reset);
for (const button of document.querySelectorAll("[data-domain]")) button.addEventListener("click", () => choose(button));
