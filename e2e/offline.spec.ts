import { createHash } from "node:crypto";
import { once } from "node:events";
import { copyFile, mkdir, readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { type Page, test as base, expect } from "@playwright/test";
import { watchForFaults } from "./fixtures";
import { PlaygroundPage, printing } from "./playground-page";

type Site = Map<string, Buffer>;

/** A host whose files a test may change. With none, it drops every connection. */
interface Host {
  address: string;
  site?: Site;
}

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const LAZY_FILE = "LICENSE-fonts.txt";

async function builtSite(): Promise<Site> {
  const names = (await readdir("dist", { recursive: true })).filter((name) => name !== "course");
  return new Map(await Promise.all(names.map(async (name) => [name, await readFile(`dist/${name}`)] as const)));
}

const replaced = (site: Site, name: string, from: string | RegExp, to: string) =>
  site.set(name, Buffer.from(String(site.get(name)).replace(from, to)));

/** The same site with one file changed, as `cargo xtask package` would finish it. */
function nextBuild(site: Site, text: string): Site {
  const hash = (bytes: Buffer | string = "") => createHash("sha256").update(bytes).digest("base64");
  const build = /toyground-build" content="(\w+)/.exec(String(site.get("index.html")))?.[1] ?? "";
  const next = new Map(site).set(LAZY_FILE, Buffer.from(text));
  replaced(next, "service-worker.js", hash(site.get(LAZY_FILE)), hash(text));
  for (const name of ["index.html", "service-worker.js"]) replaced(next, name, build, text);
  return next;
}

const test = base.extend<{ host: Host }>({
  host: async ({ context }, use) => {
    const host: Host = { address: "", site: await builtSite() };
    const server = createServer((request, response) => {
      const name = new URL(request.url ?? "", host.address).pathname.slice(1) || "index.html";
      const file = host.site?.get(name);
      if (!host.site) request.socket.destroy();
      else response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(file);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    host.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const faults: string[] = [];
    await watchForFaults(context, faults, host.address);
    await use(host);
    expect(faults.filter((fault) => fault.startsWith("breach"))).toEqual([]);
    await context.close();
    server.closeAllConnections();
    server.close();
  },
});
test.use({ serviceWorkers: "allow" });

async function visit(page: Page, address: string): Promise<PlaygroundPage> {
  const app = new PlaygroundPage(page);
  await page.goto(address);
  await app.settled();
  return app;
}

const untilKept = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller);

/** The build that the page is, and the text of a file that it loads late. */
const buildOf = (page: Page) =>
  page.evaluate(async (name) => {
    const mark = document.querySelector("meta[name=toyground-build]")?.getAttribute("content");
    return [mark, await (await fetch(name)).text()];
  }, LAZY_FILE);

async function usesEverything(app: PlaygroundPage): Promise<void> {
  await app.write(printing(42));
  await expect(app.output).toContainText("42.000000");
  await app.press("Take the tutorial");
  await expect(app.page.getByRole("complementary", { name: "Tutorial" })).toContainText("Lesson 1");
}

test("after one visit the site works with no network", async ({ host, page, context }) => {
  await visit(page, host.address);
  await untilKept(page);
  await page.close();
  host.site = undefined;
  await usesEverything(await visit(await context.newPage(), `${host.address}index.html?from=notes`));
});

test("a host's own course takes the place of ours with no build, also with no network", async ({ host, page }) => {
  const panel = page.getByRole("complementary", { name: "Tutorial" });
  await visit(page, `${host.address}#lessons`);
  await untilKept(page);
  host.site?.set("course/course.md", Buffer.from("# Compilers 2\r\n\r\n- dead.md\r\n- ast.md\r\n- lost.md\r\n"));
  host.site?.set("course/dead.md", await readFile("frontend/templates/lesson.md"));
  const app = new PlaygroundPage(page);
  await app.reload();
  await expect(panel.getByRole("heading", { level: 2 })).toHaveText("Compilers 2");
  await expect(panel.getByRole("listitem")).toHaveText([/Dead code/, /Toy and its syntax tree/]);
  await expect(panel.getByRole("alert")).toContainText("course/lost.md was not loaded: there is no such file");

  host.site = undefined;
  await app.reload();
  await app.click(panel.getByRole("link", { name: "Dead code" }));
  await expect(panel).toContainText("Lesson 1 of 3");
  await expect(panel.locator("del").first()).toContainText("toy.add");
});

test("an update never mixes two builds, and other pages of the origin are left alone", async ({
  host,
  page,
  context,
}) => {
  const [one, two, three] = ["one", "two", "three"].map((text) =>
    nextBuild(host.site ?? new Map<string, Buffer>(), text),
  );
  host.site = one;
  await visit(page, host.address);
  await untilKept(page);
  await page.evaluate(() => caches.open("a neighbour's"));

  const later = await context.newPage();
  host.site = new Map(two).set(LAZY_FILE, Buffer.from("half uploaded"));
  await visit(later, host.address);
  expect(await buildOf(later)).toEqual(["one", "one"]);

  for (const [site, name] of [
    [two, "two"],
    [three, "three"],
  ] as const) {
    host.site = site;
    // On a slow machine the visit may not wait for the update.
    await expect(async () => {
      await visit(later, host.address);
      expect(await buildOf(later)).toEqual([name, name]);
    }).toPass();
    expect(await buildOf(page)).toEqual(["one", "one"]);
  }

  await page.close();
  const kept = () => later.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").pop()).sort());
  await expect(async () => {
    await visit(later, host.address);
    expect(await kept()).toEqual(["course", "neighbour's", "pins", "three"]);
  }).toPass();

  host.site = new Map(three).set("notes.html", Buffer.from("A neighbour"));
  expect((await later.goto(`${host.address}notes.html`))?.fromServiceWorker()).toBe(false);

  // As when `cargo xtask serve` takes over the address.
  replaced(host.site, "index.html", /<meta name="toyground-build".*?>/, "");
  await visit(later, host.address);
  await expect(later.locator("meta[name=toyground-build]")).toHaveCount(0);
  expect(await later.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
});

base("the single file runs alone, and shares through a hosted Toyground", async ({ page }, info) => {
  await mkdir(info.outputDir, { recursive: true });
  await copyFile("dist/toyground.html", info.outputPath("my copy.html"));
  const address = pathToFileURL(info.outputPath("my copy.html")).href;
  const faults: string[] = [];
  await watchForFaults(page.context(), faults, address);
  const app = await visit(page, address);

  await app.press("Share");
  await expect(page.getByRole("dialog")).toContainText("runs from a file");
  await expect(page.getByRole("img", { name: "QR code" })).toHaveCount(0);
  await page.getByLabel("Address of a hosted Toyground").fill("https://example.invalid/toyground/");
  await expect(page.getByLabel("HTML to embed")).toHaveValue(/"https:\/\/example.invalid\/toyground\/\?embed#v1\//);
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await usesEverything(app);
  await app.press("Run");
  const module = await app.downloadWith("Download the module");
  expect(WebAssembly.validate(await readFile(await module.path()))).toBe(true);
  await app.press("Export");
  expect((await app.downloadWith(/^Download the graph as PNG/)).suggestedFilename()).toMatch(/\.png$/);
  expect(faults).toEqual([]);
});
