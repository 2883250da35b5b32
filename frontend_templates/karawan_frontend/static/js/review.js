import { request, requestJson } from "./http.js";

const $ = (id) => document.getElementById(id);
let current;

async function next() {
  [current] = (await requestJson("/api/reviews/claim", { method: "POST" })).recordings;
  $("desk").hidden = !current;
  $("finished").hidden = Boolean(current);
  if (!current) return;
  $("desk").reset();
  $("sentence").textContent = current.text;
  $("player").src = current.audio_url;
}

$("desk").onsubmit = async (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  const json = { decision: event.submitter.value, reasons: form.getAll("reasons"), comment: form.get("comment") };
  try {
    await request(`/api/recordings/${current.id}/verdicts`, { json });
    $("problem").textContent = "";
    await next();
  } catch (error) {
    $("problem").textContent = error.message;
  }
};
next();
