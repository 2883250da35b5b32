// Redraws each element marked `data-live` from the server, until it comes back without the mark.

import { elementOf, request } from "./http.js";

const EVERY_MS = 1500;

async function refresh() {
  for (const element of document.hidden ? [] : document.querySelectorAll("[data-live]")) {
    const response = await request(location.href).catch(() => null);
    const fresh = response && (await elementOf(response, element.id));
    if (fresh && !fresh.isEqualNode(element)) element.replaceWith(fresh);
  }
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
