// Erases the takes that a speaker who has withdrawn still had on this device. Other people's stay.

import { draftKey, forget, items, removeItem } from "./recording/device.js";

const { speakerId } = document.getElementById("withdrawn").dataset;

for (const item of await items()) {
  if (item.fields.speaker_id === speakerId) await removeItem(item.id);
}
await forget(draftKey(speakerId));
