// Saying why the microphone cannot be used, and what to do about it.

import { requestJson } from "../http.js";

const IN_APP = /FBAN|FBAV|FB_IAB|Instagram|Snapchat|Telegram|WhatsApp|TikTok|musical_ly|Twitter|Line\/|; wv\)/;

const CAUSES = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
  NotReadableError: "busy",
  AbortError: "busy",
};

const panel = document.getElementById("trouble");
const link = document.getElementById("browser-link");

/** Whether it is plain, before any attempt, that this page cannot record. */
export const isHopeless = !navigator.mediaDevices?.getUserMedia || !window.AudioContext;

export function explain(error) {
  const cause = causeOf(error);
  for (const part of panel.querySelectorAll("[data-causes]")) {
    part.hidden = !part.dataset.causes.split(" ").includes(cause);
  }
  panel.hidden = false;
  panel.scrollIntoView({ block: "nearest" });
  if (!link.parentElement.hidden && !link.value) offerLink();
}

export function clearExplanation() {
  panel.hidden = true;
}

function causeOf(error) {
  if (!isSecureContext) return "insecure";
  // Such a browser reports a refusal that no setting can lift, so its errors mean nothing.
  if (IN_APP.test(navigator.userAgent)) return "in-app";
  return CAUSES[error?.name] ?? "browser";
}

/** Another browser has none of this one's cookies, so the link has to sign the speaker in. */
async function offerLink() {
  const answer = await requestJson("/api/browser-link", { method: "POST" }).catch(() => null);
  link.value = answer?.url ?? location.href;
}

document.getElementById("copy-link").onclick = ({ currentTarget: button }) => {
  link.select();
  // The browsers that need this button are the ones that refuse `navigator.clipboard`.
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
};
