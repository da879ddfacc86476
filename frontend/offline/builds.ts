// What the browser keeps: one cache for each build, one for the course, and one that says which build each open page and worker runs.

declare const self: ServiceWorkerGlobalScope;

export const PAGE = "index.html";
/** Caches belong to the whole origin, where other sites and other copies of this one may live. */
const PREFIX = `toyground ${self.registration.scope} `;
const PINS = `${PREFIX}pins`;
export const COURSE_CACHE = `${PREFIX}course`;

/** Keeps all of a build or fails: a host in the middle of an upload has files of two. The page comes last. */
export async function keep(build: string, files: Record<string, string>): Promise<void> {
  const get = async (name: string, integrity: string): Promise<Response> => {
    const ask = (cache: RequestCache) => fetch(name, { cache, integrity });
    // The first view has just put most files into the HTTP cache, and the hash tells whether those are the right ones.
    const response = await (integrity ? ask("force-cache").catch(() => ask("reload")) : ask("no-cache"));
    if (!response.ok) throw new Error(`${name} is missing`);
    // A page may not be given a response that was redirected.
    return new Response(await response.blob(), { headers: withoutTransport(response.headers) });
  };
  const responses = await Promise.all(
    Object.entries(files).map(async ([name, hash]) => [name, await get(name, hash)] as const),
  );
  // Hosts add to pages, so this one is known by its mark and not by its hash.
  const page = await get(PAGE, "");
  if (buildOf(await page.clone().text()) !== build) throw new Error("the page is of another build");

  const cache = await caches.open(PREFIX + build);
  for (const [name, response] of [...responses, [PAGE, page] as const]) await cache.put(name, response);
}

function withoutTransport(headers: Headers): Headers {
  const kept = new Headers(headers);
  for (const name of ["Content-Encoding", "Content-Length", "Vary"]) kept.delete(name);
  return kept;
}

export function buildOf(page: string): string | undefined {
  return /<meta name="?toyground-build"? content="?(\w+)/.exec(page)?.[1];
}

export function fileOf(build: string, name: string): Promise<Response | undefined> {
  return caches.match(name, { cacheName: PREFIX + build });
}

/** Notes the build that a page or a worker has started with. It gets no file of any other. */
export async function pin(client: string, build: string): Promise<void> {
  if (client) await (await caches.open(PINS)).put(client, new Response(build));
}

export async function pinnedBuild(client: string): Promise<string | undefined> {
  return client ? (await caches.match(client, { cacheName: PINS }))?.text() : undefined;
}

/** Deletes the builds that nothing runs any more. */
export async function tidy(current: string): Promise<void> {
  const [names, pins] = [await caches.keys(), await caches.open(PINS)];
  const needed = new Set([PINS, COURSE_CACHE, PREFIX + current]);
  for (const key of await pins.keys()) {
    const client = key.url.slice(self.registration.scope.length);
    if (await self.clients.get(client)) needed.add(PREFIX + ((await pinnedBuild(client)) ?? current));
    else await pins.delete(key);
  }
  if (self.registration.installing ?? self.registration.waiting) return;
  await Promise.all(
    names.filter((name) => name.startsWith(PREFIX) && !needed.has(name)).map((name) => caches.delete(name)),
  );
}

export async function forgetAll(): Promise<void> {
  await Promise.all((await caches.keys()).filter((name) => name.startsWith(PREFIX)).map((name) => caches.delete(name)));
}
