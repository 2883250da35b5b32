// Drawing sound on a canvas. Time runs from left to right in both languages, as it does in a player.

const BAR_PX = 3;
const RATE = 48_000;

/** Decodes a file's bytes, an ArrayBuffer that this uses up, into an AudioBuffer. */
export function decodeAudio(bytes) {
  return new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes);
}

/** Returns the largest magnitude in each of `count` equal parts of `samples`. */
function peaks(samples, count) {
  const found = new Float32Array(count);
  for (let i = 0; i < samples.length; i++) {
    const part = Math.floor((i * count) / samples.length);
    found[part] = Math.max(found[part], Math.abs(samples[i]));
  }
  return found;
}

/** Fills a visible canvas with bars, in its CSS `color`. CSS must give the canvas its size. */
export function drawWaveform(canvas, samples) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const step = Math.round(BAR_PX * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.fillStyle = getComputedStyle(canvas).color;
  peaks(samples, Math.ceil(canvas.width / step)).forEach((peak, bar) => {
    // The square root keeps soft syllables visible, while a quiet take still looks quiet.
    const height = Math.max(Math.sqrt(Math.min(peak, 1)) * canvas.height, devicePixelRatio);
    pen.fillRect(bar * step, (canvas.height - height) / 2, Math.round(step * 0.67), height);
  });
}
