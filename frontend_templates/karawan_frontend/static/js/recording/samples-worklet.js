// Runs on the audio thread, and hands the microphone's samples to the page for a lossless take.

registerProcessor("samples", class extends AudioWorkletProcessor {
  process([[channel]]) {
    if (channel) this.port.postMessage(channel);
    return true;
  }
});
