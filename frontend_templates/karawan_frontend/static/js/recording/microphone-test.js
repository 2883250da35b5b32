// A trial take that is played back and judged, and never leaves the phone.

import { faultOf } from "./faults.js";
import { capture } from "./microphone.js";
import { clearExplanation, explain } from "./trouble.js";
import { wavFile } from "./wav.js";

const LENGTH_MS = 4000;

export function offerTest(panel, settings) {
  const [button, meter, player] = ["button", "meter", "audio"].map((name) => panel.querySelector(name));
  const say = (outcome) => {
    for (const note of panel.querySelectorAll("[data-outcome]")) note.hidden = note.dataset.outcome !== outcome;
    meter.hidden = outcome !== "speak";
  };
  let isRunning = false;

  button.onclick = async () => {
    if (isRunning) return;
    isRunning = player.hidden = true;
    player.pause();
    clearExplanation();
    try {
      const onTick = (_elapsedMs, levelDb) => (meter.value = levelDb);
      const { sound } = await capture({ ...settings, limitMs: LENGTH_MS, onStart: () => say("speak"), onTick });
      const samples = sound.getChannelData(0);
      say(faultOf(samples, sound.sampleRate, settings) ?? "good");
      Object.assign(player, { src: URL.createObjectURL(wavFile(samples, sound.sampleRate)), hidden: false });
    } catch (error) {
      say(null);
      explain(error);
    }
    isRunning = false;
  };
}
