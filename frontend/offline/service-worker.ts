// Makes the site work with no network. A page is only ever served from a complete build, and stays with that build
// until it closes, whatever is published meanwhile.

import { PAGE, buildOf, fileOf, forgetAll, keep, pin, pinnedBuild, tidy } from "./builds";
import { COURSE, keepCourse, serveCourseFile } from "./course";
import { within } from "./within";

declare const self: ServiceWorkerGlobalScope;
/** `cargo xtask` puts this first: the build's id, and the hash of each file but the page. */
declare const SITE: { build: string; files: Record<string, string> };

/** A hall's network may be there and yet not answer. After these times, a visit gets the build that is kept. */
const ASK_MILLISECONDS = 1500;
const UPDATE_MILLISECONDS = 8000;

self.addEventListener("install", (event) => {
  const course = keepCourse().catch(() => undefined);
  event.waitUntil(Promise.all([keep(SITE.build, SITE.files), course]).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(adoptOpenPages());
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const name = nameOf(request.url);
  // Whatever else lies in or below this folder is another site's, and is left to the browser.
  if (request.method !== "GET" || name === undefined) return;
  if (request.mode === "navigate") {
    if (name === PAGE) event.respondWith(openPage(event));
  } else if (isOurs(request.url) || isOurs(request.referrer)) {
    event.respondWith(name.startsWith(COURSE) ? serveCourseFile(name, ASK_MILLISECONDS) : serveFile(event, name));
  }
});

/** The page of a first visit came from the network, and is yet to load its lazy files. */
async function adoptOpenPages(): Promise<void> {
  for (const client of await self.clients.matchAll({ includeUncontrolled: true, type: "all" })) {
    if (isOurs(client.url) && !(await pinnedBuild(client.id))) await pin(client.id, SITE.build);
  }
  await self.clients.claim();
}

async function openPage(event: FetchEvent): Promise<Response> {
  const published = await within(ASK_MILLISECONDS, publishedBuild());
  if (published === "") {
    // Something else has this address now, such as `cargo xtask serve`.
    await Promise.all([self.registration.unregister(), forgetAll()]);
    return fetch(event.request);
  }
  const isNew = published !== undefined && published !== SITE.build;
  if (isNew) await within(UPDATE_MILLISECONDS, update());
  for (const build of isNew ? [published, SITE.build] : [SITE.build]) {
    const page = await fileOf(build, PAGE);
    if (!page) continue;
    await pin(event.resultingClientId, build);
    if (published === SITE.build) event.waitUntil(tidy(build));
    return page;
  }
  // The browser has made room by emptying the cache.
  event.waitUntil(keep(SITE.build, SITE.files));
  return fetch(event.request);
}

/** Empty if the host says that no finished build is here; `undefined` if it is in trouble. */
async function publishedBuild(): Promise<string | undefined> {
  const response = await fetch(PAGE, { cache: "no-cache" });
  return response.ok || response.status === 404 ? (buildOf(await response.text()) ?? "") : undefined;
}

/** Ends when the new worker has kept its build, or has failed to. */
async function update(): Promise<void> {
  await self.registration.update();
  const worker = self.registration.installing;
  if (worker)
    await new Promise((resolve) => {
      worker.addEventListener("statechange", resolve);
    });
}

async function serveFile(event: FetchEvent, name: string): Promise<Response> {
  const build = (await pinnedBuild(event.clientId)) ?? SITE.build;
  // A worker runs the build of the page that starts it.
  await pin(event.resultingClientId, build);
  return (await fileOf(build, name)) ?? fetch(event.request);
}

/** The file's name within this folder. */
function nameOf(url: string): string | undefined {
  const { scope } = self.registration;
  return url.startsWith(scope) ? url.slice(scope.length).replace(/[?#].*/, "") || PAGE : undefined;
}

function isOurs(url: string): boolean {
  const name = nameOf(url);
  return name === PAGE || (name !== undefined && Object.hasOwn(SITE.files, name));
}
