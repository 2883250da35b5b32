// Plays the take on the desk, under its waveform, at the speed that the reviewer last chose.

import { drawWaveform } from "../waveform.js";

const $ = (id) => document.getElementById(id);
const [wave, position, button, speed, autoplay] = ["wave", "position", "play", "speed", "autoplay"].map($);
let audio;
let samples = [];

export function load(take) {
  if (audio && audio === take?.audio) return;
  audio?.pause();
  ({ audio, samples = [] } = take ?? {});
  if (audio) {
    audio.onplay = audio.onpause = follow;
    // Even a seek to where it already is would delay the sound.
    if (audio.currentTime) audio.currentTime = 0;
    audio.playbackRate = speed.value;
    if (autoplay.checked) play();
  }
  button.disabled = !audio;
  draw();
  follow();
}

export function heardMs({ audio }) {
  let seconds = 0;
  for (let i = 0; i < audio?.played.length; i++) seconds += audio.played.end(i) - audio.played.start(i);
  return seconds * 1000;
}

export function stepSpeed(steps) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + steps, 0), speed.length - 1);
  speed.onchange();
}

function play() {
  // A browser may refuse until the page has been touched, and then the button is there.
  audio.play().catch(() => {});
}

function draw() {
  if (wave.clientWidth) drawWaveform(wave, samples);
}

let frame;
function follow() {
  const playing = audio?.paused === false;
  position.value = audio?.currentTime / audio?.duration || 0;
  const label = playing ? button.dataset.pause : button.dataset.play;
  if (button.firstChild.data !== label) button.firstChild.data = label;
  cancelAnimationFrame(frame);
  if (playing) frame = requestAnimationFrame(follow);
}

speed.value = localStorage.reviewSpeed ?? "1";
autoplay.checked = localStorage.reviewAutoplay !== "false";
button.onclick = () => (audio.paused ? play() : audio.pause());
autoplay.onchange = () => (localStorage.reviewAutoplay = autoplay.checked);
speed.onchange = () => {
  localStorage.reviewSpeed = speed.value;
  if (audio) audio.playbackRate = speed.value;
};
position.oninput = () => {
  if (audio?.duration) audio.currentTime = position.value * audio.duration;
};
addEventListener("resize", draw);
