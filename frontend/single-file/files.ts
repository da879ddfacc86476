// The site's files, held in memory. A page that runs from `file:` may load nothing from beside it.

export type Files = Map<string, Blob>;

export const nameOf = (address: string): string => address.replace(/^\.\//, "").replace(/[?#].*/, "");

export function addressOf(files: Files, address: string): string {
  const file = files.get(nameOf(address));
  return file ? URL.createObjectURL(file) : address;
}

/** From now on, `fetch` finds these files by their relative addresses. */
export function serveToFetch(files: Files): void {
  const fetchElsewhere = fetch.bind(globalThis);
  globalThis.fetch = (input, options) => {
    const file = typeof input === "string" ? files.get(nameOf(input)) : undefined;
    return file ? Promise.resolve(new Response(file)) : fetchElsewhere(input, options);
  };
}
