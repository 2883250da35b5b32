// What a speaker should hear of before saving. It is advice: the server measures again, and people decide.

const WINDOW_S = 0.032;
// A tap on the screen is loud for fewer windows than this, and a word for more.
const SHORTEST_WORD = 6;
const SILENT_DB = -62;
// Speech rises above the room, and a hum does not.
const LEAST_RISE_DB = 5;
const SPEECH_RANGE_DB = 20;

const decibels = (power) => 10 * Math.log10(power + 1e-10);

/** Returns "silence", "quiet", "clipping" or null. The two thresholds are those of the server's flags. */
export function faultOf(samples, rate, { lowLevelDb, mostClipped }) {
  const size = Math.round(WINDOW_S * rate);
  const powers = [];
  for (let start = 0; start + size <= samples.length; start += size) {
    powers.push(samples.subarray(start, start + size).reduce((sum, sample) => sum + sample * sample, 0) / size);
  }
  powers.sort((a, b) => b - a);
  const loudDb = decibels(powers[SHORTEST_WORD] ?? 0);
  const roomDb = decibels(powers[Math.floor(0.9 * powers.length)] ?? 0);
  if (loudDb < SILENT_DB || loudDb - roomDb < LEAST_RISE_DB) return "silence";

  const spoken = powers.filter((power) => decibels(power) > loudDb - SPEECH_RANGE_DB);
  if (decibels(spoken.reduce((sum, power) => sum + power) / spoken.length) < lowLevelDb) return "quiet";

  const clipped = samples.reduce((count, sample) => count + (Math.abs(sample) >= 0.98), 0);
  return clipped / samples.length > mostClipped ? "clipping" : null;
}
