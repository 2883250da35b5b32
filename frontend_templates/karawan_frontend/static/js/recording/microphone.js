// Capturing one take. The microphone is open for no longer, since on iPhones it degrades playback.

import { decodeAudio } from "../waveform.js";
import { wavFile } from "./wav.js";

// The browser's clean-up is made for calls, and changes the voice.
const UNTOUCHED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 };
const BITS_PER_SECOND = 96_000;
// People press stop as they say the last word.
const TAIL_MS = 500;
const TICK_MS = 50;

/**
 * Records until the `stop` that `onStart` is given is called, `limitMs` pass, the page is hidden or the
 * microphone goes. `onTick` gets the time and the peak level in decibels. Returns the file and its sound.
 */
export async function capture({ lossless, workletUrl, limitMs, onStart, onTick }) {
  // Made before the first `await`, since Safari starts audio only within a tap.
  const context = new AudioContext();
  const ended = new AbortController();
  let stream, ticker;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: UNTOUCHED });
    context.resume();
    const source = context.createMediaStreamSource(stream);
    const peakDb = meter(source);
    const finish = await (lossless || !window.MediaRecorder ? collect(source, workletUrl) : compress(stream));
    const startedAt = performance.now();
    const timedOut = await new Promise((end) => {
      const interrupted = () => end(false);
      document.addEventListener("visibilitychange", interrupted, { signal: ended.signal });
      stream.getAudioTracks()[0].onended = interrupted;
      if (document.hidden) interrupted();
      ticker = setInterval(() => {
        const elapsedMs = performance.now() - startedAt;
        onTick(elapsedMs, peakDb());
        if (elapsedMs >= limitMs) end(true);
      }, TICK_MS);
      onStart(() => setTimeout(interrupted, TAIL_MS));
    });
    const file = await finish();
    return { file, timedOut, sound: await soundOf(file) };
  } finally {
    ended.abort();
    clearInterval(ticker);
    for (const track of stream?.getTracks() ?? []) track.stop();
    context.close();
  }
}

/** Decodes a take. The browsers inside some chat apps make an empty file, and raise no error. */
export async function soundOf(file) {
  const sound = await decodeAudio(await file.arrayBuffer()).catch(() => null);
  if (!sound?.length) throw new DOMException("The take is empty.", "EmptyTakeError");
  return sound;
}

function meter(source) {
  const analyser = source.connect(source.context.createAnalyser());
  const samples = new Float32Array(analyser.fftSize);
  return () => {
    analyser.getFloatTimeDomainData(samples);
    return 20 * Math.log10(samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 1e-5));
  };
}

// Each of the next two starts to record, and returns a function that finishes and gives the file.

async function compress(stream) {
  const opus = ["audio/webm;codecs=opus", "audio/ogg;codecs=opus"];
  // Safari offers WebM, and then cannot play it.
  const types = navigator.vendor.startsWith("Apple") ? ["audio/mp4", ...opus] : [...opus, "audio/mp4"];
  const mimeType = types.find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: BITS_PER_SECOND });
  const parts = [];
  recorder.ondataavailable = ({ data }) => parts.push(data);
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  recorder.start();
  return async () => {
    if (recorder.state !== "inactive") recorder.stop();
    await stopped;
    return new Blob(parts, { type: mimeType });
  };
}

async function collect(source, workletUrl) {
  const { context } = source;
  await context.audioWorklet.addModule(workletUrl);
  const node = new AudioWorkletNode(context, "samples", { channelCount: 1, channelCountMode: "explicit" });
  const parts = [];
  node.port.onmessage = ({ data }) => parts.push(data);
  // The node plays nothing, but Safari runs only what leads to the loudspeaker.
  source.connect(node).connect(context.destination);
  return async () => wavFile(new Float32Array(await new Blob(parts).arrayBuffer()), context.sampleRate);
}
