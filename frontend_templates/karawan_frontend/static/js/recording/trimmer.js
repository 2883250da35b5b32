// A take's waveform, with two handles and playback of what lies between them. The take is not changed.

import { drawWaveform } from "../waveform.js";
import { wavFile } from "./wav.js";

const STEP_MS = 50;
const SHORTEST_MS = 300;

export class Trimmer {
  /** `onPlaying` hears whenever playback starts or ends. */
  constructor(element, onPlaying) {
    this.element = element;
    this.canvas = element.querySelector("canvas");
    [this.start, this.end] = element.querySelectorAll("input");
    this.player = element.querySelector("audio");
    this.player.onpause = this.player.onemptied = () => onPlaying(false);
    this.player.onplay = () => {
      onPlaying(true);
      this.#follow();
    };
    this.start.oninput = () => this.#move(this.start, Math.min(this.start.value, this.end.value - SHORTEST_MS));
    this.end.oninput = () => this.#move(this.end, Math.max(this.end.value, +this.start.value + SHORTEST_MS));
    new ResizeObserver(() => this.#draw()).observe(this.canvas);
  }

  show(sound) {
    this.sound = sound;
    this.lengthMs = STEP_MS * Math.ceil((1000 * sound.duration) / STEP_MS);
    for (const handle of [this.start, this.end]) Object.assign(handle, { step: STEP_MS, max: this.lengthMs });
    this.#move(this.start, 0);
    this.#move(this.end, this.lengthMs);
    this.#draw();
  }

  /** The offsets, in the upload's terms: an end that was not moved has none. */
  get trim() {
    const endMs = this.end.valueAsNumber;
    return { trim_start_ms: this.start.valueAsNumber, trim_end_ms: endMs < this.lengthMs ? endMs : null };
  }

  /** The samples between the handles. */
  get kept() {
    const at = (handle) => Math.round((handle.value * this.sound.sampleRate) / 1000);
    return this.sound.getChannelData(0).subarray(at(this.start), at(this.end));
  }

  /** Plays a WAV file of the kept part, since a browser cannot seek well in a take that it has just made. */
  toggle() {
    if (!this.player.paused) return this.pause();
    URL.revokeObjectURL(this.player.src);
    this.player.src = URL.createObjectURL(wavFile(this.kept, this.sound.sampleRate));
    this.player.play().catch(() => {}); // It was paused before it began.
  }

  pause() {
    this.player.pause();
  }

  #move(handle, ms) {
    this.pause();
    handle.value = ms;
    handle.setAttribute("aria-valuetext", `${handle.value / 1000} ${this.element.dataset.unit}`);
    this.#place(`--${handle.name}`, handle.value);
  }

  #follow() {
    this.#place("--playhead", this.start.valueAsNumber + 1000 * this.player.currentTime);
    this.element.classList.toggle("playing", !this.player.paused);
    if (!this.player.paused) requestAnimationFrame(() => this.#follow());
  }

  #place(property, ms) {
    this.element.style.setProperty(property, `${(100 * ms) / this.lengthMs}%`);
  }

  #draw() {
    if (this.sound) drawWaveform(this.canvas, this.sound.getChannelData(0));
  }
}
