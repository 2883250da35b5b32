import { request, requestJson } from "./http.js";

const $ = (id) => document.getElementById(id);
let prompts = [];
let recorder, take;

function show(step) {
  for (const id of ["start", "stop", "listen"]) $(id).hidden = id !== step;
}

async function next() {
  if (!prompts.length) prompts = await requestJson("/api/prompts/next");
  $("sentence").textContent = prompts[0]?.text ?? "";
  $("studio").hidden = !prompts.length;
  $("finished").hidden = prompts.length > 0;
  show("start");
}

$("start").onclick = async () => {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  recorder = new MediaRecorder(stream, { audioBitsPerSecond: 96000 });
  recorder.ondataavailable = ({ data }) => {
    for (const track of stream.getTracks()) track.stop();
    take = { id: crypto.randomUUID(), blob: data };
    $("player").src = URL.createObjectURL(data);
    show("listen");
  };
  recorder.start();
  show("stop");
};
$("stop").onclick = () => setTimeout(() => recorder.stop(), 500);
$("redo").onclick = () => show("start");
$("save").onclick = async () => {
  const body = await take.blob.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const query = new URLSearchParams({ prompt_id: prompts[0].id, text: prompts[0].text, sha256 });
  const headers = { "Content-Type": "application/octet-stream" };
  try {
    await request(`/api/takes/${take.id}?${query}`, { method: "PUT", body, headers });
    prompts.shift();
    await next();
  } catch (error) {
    $("problem").textContent = error.message;
  }
};
next();
