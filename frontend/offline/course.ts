// The course is no part of a build: a teacher may replace its files at any time. So the host is asked first, and what it
// last gave is kept for when it does not answer.

import { COURSE_CACHE } from "./builds";
import { within } from "./within";

export const COURSE = "course/";

export async function serveCourseFile(name: string, milliseconds: number): Promise<Response> {
  const kept = await caches.match(name, { cacheName: COURSE_CACHE });
  if (!kept) return renew(name);
  const fresh = await within(milliseconds, renew(name));
  return fresh && fresh.status < 500 ? fresh : kept;
}

/** So that a lesson opens with no network even if it was never read before. */
export async function keepCourse(): Promise<void> {
  const list = await (await renew(`${COURSE}course.md`)).text();
  const names = new Set(["glossary.md", ...(list.match(/[\w-]+\.(md|json)(?=\s*$)/gm) ?? [])]);
  await Promise.all([...names].map((name) => renew(COURSE + name)));
}

async function renew(name: string): Promise<Response> {
  const [response, cache] = await Promise.all([fetch(name, { cache: "no-cache" }), caches.open(COURSE_CACHE)]);
  if (response.ok) await cache.put(name, response.clone()).catch(() => undefined);
  else if (response.status === 404) await cache.delete(name);
  return response;
}
