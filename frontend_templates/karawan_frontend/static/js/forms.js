// Sends forms in the background, so that a refusal shows beside the form and nothing typed is lost.
// `data-confirm` asks first. `data-native` leaves a form to the browser, as a download needs.

import { elementOf, request } from "./http.js";

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const { confirm: question, native } = { ...form.dataset, ...submitter?.dataset };
  if (question && !confirm(question)) return event.preventDefault();
  if (native !== undefined) return;
  event.preventDefault();

  const body = new FormData(form);
  if (submitter?.name) body.append(submitter.name, submitter.value);
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  form.querySelector("[data-refusal]")?.remove();
  submitter?.toggleAttribute("disabled", true);
  try {
    const response = await request(url, { method: "POST", body });
    if (response.status === 204) return location.assign(response.headers.get("location"));
    document.getElementById("main").replaceWith(await elementOf(response, "main"));
    scrollTo(0, 0);
  } catch (error) {
    const refusal = Object.assign(document.createElement("p"), { className: "note bad", textContent: error.message });
    refusal.setAttribute("role", "alert");
    refusal.dataset.refusal = "";
    form.append(refusal);
    refusal.scrollIntoView({ block: "nearest" });
  } finally {
    submitter?.toggleAttribute("disabled", false);
  }
});
