// Keeps a copy of the recording page, with every file that it names, so that it opens offline.

const CACHE = "record";
const PAGE = "/record";
// Where a volunteer's bookmarks and chat messages point.
const ENTRANCES = /^\/(record|recordings|standings|join\/\w+)?$/;
// The forms that change who is signed in.
const HANDOVERS = /^\/(sign-in|sign-out|join|resume|account\/withdraw)\b/;
const SERVER_DOWN = [502, 503, 504];
const PATIENCE_MS = 5000;

self.addEventListener("install", (event) => {
  // Where this fails, the next visit to the page makes the copy.
  const copying = fetch(PAGE, { redirect: "manual" }).then(keep).catch(() => {});
  event.waitUntil(copying.then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (url.pathname.startsWith("/static/")) {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  } else if (request.method === "POST" && HANDOVERS.test(url.pathname)) {
    event.respondWith(handOver(request));
  } else if (request.mode === "navigate" && ENTRANCES.test(url.pathname)) {
    event.respondWith(open(event, url));
  }
});

/** Prefers the network, and falls back on the copy where that is down or, for the page itself, slow. */
async function open(event, url) {
  const isPage = url.pathname === PAGE && !url.searchParams.has("redo");
  const fresh = fetch(event.request);
  if (isPage) event.waitUntil(fresh.then((response) => keep(response.clone())).catch(() => {}));
  const kept = await caches.match(PAGE);
  if (!kept) return fresh;
  const late = new Promise((resolve) => isPage && setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh, late]).catch(() => null);
  if (response && !SERVER_DOWN.includes(response.status)) return response;
  return isPage ? kept : Response.redirect(PAGE);
}

/** The copy is one speaker's page, and must never open for the next. */
async function handOver(request) {
  const response = await fetch(request);
  await (await caches.open(CACHE)).delete(PAGE);
  return response;
}

async function keep(response) {
  const cache = await caches.open(CACHE);
  // The speaker has been sent away, to sign in or to a new consent form.
  if (response.type === "opaqueredirect") await cache.delete(PAGE);
  if (!response.ok) return;
  const html = await response.text();
  const needed = new Set(html.match(/\/static\/[0-9a-f]{10}\/[\w./-]+/g));
  const held = new Set((await cache.keys()).map((request) => new URL(request.url).pathname));
  // The page goes in after its files, and before the old ones go, so that the copy always works.
  await cache.addAll([...needed].filter((path) => !held.has(path)));
  const headers = new Headers(response.headers);
  for (const name of ["vary", "content-encoding", "content-length"]) headers.delete(name);
  await cache.put(PAGE, new Response(html, { headers }));
  for (const path of held) if (path !== PAGE && !needed.has(path)) await cache.delete(path);
}
