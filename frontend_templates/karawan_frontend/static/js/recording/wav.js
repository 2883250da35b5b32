/** Returns mono samples as a 16-bit WAV file. */
export function wavFile(samples, rate) {
  const size = 2 * samples.length;
  const numbers = (...values) => new Uint32Array(values);
  const [PCM_MONO, TWO_BYTES_OF_16_BITS] = [0x0001_0001, 0x0010_0002];
  const format = numbers(16, PCM_MONO, rate, 2 * rate, TWO_BYTES_OF_16_BITS);
  const pcm = new Int16Array(samples.length);
  samples.forEach((sample, index) => (pcm[index] = Math.max(-32768, Math.min(32767, Math.round(sample * 32768)))));
  return new Blob(["RIFF", numbers(36 + size), "WAVEfmt ", format, "data", numbers(size), pcm], { type: "audio/wav" });
}
