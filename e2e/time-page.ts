// For `cargo xtask bench --page`: times the site in `dist/`, and prints lines of a name and its numbers, in milliseconds.
// Its arguments are the browser's path, a file of MLIR to optimize, a long Toy program to type in, and TableGen to type in.

import { readFileSync } from "node:fs";
import { type Page, chromium, expect } from "@playwright/test";
import { PlaygroundPage, linkTo } from "./playground-page";
import serve from "./serve";

const OPTIMIZING_RUNS = 15;
const KEYS_AN_EXAMPLE = 10;
const KEYS_A_BURST = 30;
const MILLISECONDS_A_KEY = 100;
const MILLISECONDS_TO_SELECT = 1000;
const MILLISECONDS_TO_START_TESTS = 350;
/** For this long, the tracer's own start competes with the page for the cores. */
const MILLISECONDS_TO_START_TRACING = 500;

/** From a key until the IR, the graph and the loops are laid out; until all panes are; and until the worker is idle. */
interface Times {
  code: number;
  panes: number;
  idle: number;
}

/** What `listen` leaves in the page. */
declare const heard: { worker: string; messages: Uint8Array[]; key: number } & Times;

/** Notes what the page sends to its worker, and the times after each key. */
function listen(): void {
  Object.assign(globalThis, { heard: { worker: "", messages: [], key: 0, code: 0, panes: 0, idle: 0 } });
  globalThis.Worker = class extends Worker {
    constructor(address: string | URL) {
      super(address);
      heard.worker = String(address);
    }
    override postMessage(message: Uint8Array): void {
      heard.messages.push(message);
      super.postMessage(message);
    }
  };
  addEventListener("keydown", (event) => Object.assign(heard, { key: event.timeStamp, code: 0, panes: 0, idle: 0 }), true);
  const sinceKey = (main: HTMLElement) => {
    main.getBoundingClientRect();
    return performance.now() - heard.key;
  };
  new MutationObserver((changes) => {
    for (const { target } of changes) {
      if (!(target instanceof HTMLElement)) continue;
      const { awaited, busy } = target.dataset;
      if (awaited !== "code") heard.code ||= sinceKey(target);
      if (awaited === "nothing") heard.panes ||= sinceKey(target);
      if (busy === "false") heard.idle ||= sinceKey(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["data-busy", "data-awaited"] });
}

const untilIdle = (page: Page) => page.waitForFunction(() => heard.idle > 0 && heard.panes > 0, null, { polling: 50 });

function report(name: string, numbers: number[]): void {
  console.log(`${name}\t${numbers.join(" ")}`);
}

/** Has the page optimize the text and export it, then sends those two messages to a new worker, again and again. */
async function optimize(app: PlaygroundPage, source: string): Promise<void> {
  await app.open(linkTo({ source, language: "mlir", passes: "canonicalize,cse" }));
  await app.goToStage("cse");
  await app.press("Export");
  const sent = await app.page.evaluate(() => heard.messages.length);
  const printed = readFileSync(await (await app.downloadWith(/^Download this stage/)).path(), "utf8");
  const times = await app.page.evaluate(
    async ({ sent, printed, runs }) => {
      const compile = heard.messages.reduce((longest, it) => (it.length > longest.length ? it : longest));
      const worker = new Worker(heard.worker);
      const answer = () =>
        new Promise<Uint8Array>((resolve, reject) => {
          worker.onmessage = ({ data }: MessageEvent<Uint8Array | number>) => {
            // A number only tells how far the download is.
            if (typeof data !== "number") resolve(data);
          };
          worker.onerror = reject;
        });
      await answer();
      const times = [];
      while (times.length < runs) {
        const start = performance.now();
        worker.postMessage(compile);
        await answer();
        worker.postMessage(heard.messages[sent]);
        const exported = await answer();
        times.push(performance.now() - start);
        if (!new TextDecoder().decode(exported).includes(printed)) throw new Error("the worker printed another text");
      }
      return times;
    },
    { sent, printed, runs: OPTIMIZING_RUNS },
  );
  report("optimize", times);
}

/** Puts the caret in the first number that is data and no size, and gives a key that changes it. */
async function aim(app: PlaygroundPage): Promise<string> {
  await app.editor.press("ControlOrMeta+Home");
  const lines = await app.editor.locator(".cm-line").allTextContents();
  const columns = lines.map((line) => line.replace(/(#|\/\/) .*/, "").search(/(?<=\[\[\d|\d\.\d| \/ \d)/));
  const line = columns.findIndex((column) => column >= 0);
  await app.putCaret(Math.max(line, 0) + 1, (columns[line] ?? 0) + 1);
  // With no such number, the edit is a space at the start.
  return line >= 0 ? "1" : "Space";
}

/** Types the key and deletes it again, so that each edit compiles. */
const keysOf = (key: string, count: number) => Array.from({ length: count }, (_, at) => (at % 2 ? "Backspace" : key));

async function timeKey(app: PlaygroundPage, key: string): Promise<Times> {
  await app.page.keyboard.press(key);
  await untilIdle(app.page);
  await expect(app.page.locator(".stale-mark")).toHaveCount(0);
  await app.page.waitForTimeout(MILLISECONDS_A_KEY);
  return app.page.evaluate(() => ({ code: heard.code, panes: heard.panes, idle: heard.idle }));
}

async function typeInExamples(app: PlaygroundPage): Promise<void> {
  await app.open();
  const titles = await (await app.openMenu("Examples")).locator("> span").allTextContents();
  await app.page.keyboard.press("Escape");
  for (const title of titles) {
    // An example chooses its own tabs, and should not inherit those of the last.
    for (const tab of ["Code", "Printed"]) await app.press(tab);
    await app.chooseExample(title);
    const times: Times[] = [];
    for (const key of keysOf(await aim(app), KEYS_AN_EXAMPLE)) times.push(await timeKey(app, key));
    for (const until of ["code", "panes", "idle"] as const) report(`${until} ${title}`, times.map((it) => it[until]));
  }
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds. */
  dur?: number;
  args: { name?: string };
}

/** The length of each task of the page's main thread. */
async function tasksDuring(page: Page, work: () => Promise<void>): Promise<number[]> {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await page.waitForTimeout(MILLISECONDS_TO_START_TRACING);
  await work();
  const { traceEvents } = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
  const threads = traceEvents.filter((event) => event.args.name === "CrRendererMain");
  const isOnMain = (event: TraceEvent) => threads.some(({ pid, tid }) => pid === event.pid && tid === event.tid);
  return traceEvents.filter((event) => event.name === "RunTask" && isOnMain(event)).map(({ dur = 0 }) => dur / 1000);
}

/** Single keys, then a burst that does not wait for the compiler: at the first stage, and at the last and largest. */
async function typeInLongProgram(app: PlaygroundPage, source: string): Promise<void> {
  const { page } = app;
  const sent = () => page.evaluate(() => heard.messages.length);
  await app.open(linkTo({ source }));
  for (const stage of ["MLIRGen", "toy-to-affine"]) {
    await app.goToStage(stage);
    let key = "";
    const whileSelecting = await tasksDuring(page, async () => {
      key = await aim(app);
      await page.waitForTimeout(MILLISECONDS_TO_SELECT);
      await app.settled();
    });
    report("selecting", whileSelecting);
    const tasks = await tasksDuring(page, async () => {
      const first = await sent();
      for (const single of keysOf(key, 4)) report("after one key", [(await timeKey(app, single)).idle]);
      const second = await sent();
      report("jobs alone", [(second - first) / 4]);
      for (const next of keysOf(key, KEYS_A_BURST)) await page.keyboard.press(next, { delay: MILLISECONDS_A_KEY });
      await untilIdle(page);
      report("after a burst", [await page.evaluate(() => heard.idle)]);
      report("jobs in a burst", [((await sent()) - second) / KEYS_A_BURST]);
    });
    report("tasks", tasks);
  }
}

/** Keys in the first example, and then in TableGen beside it. Some of those come while the patterns are being tested. */
async function typeInTableGen(app: PlaygroundPage, td: string): Promise<void> {
  const { page } = app;
  const timeKeys = async (name: string, key: string, pause: number) => {
    for (const next of keysOf(key, KEYS_A_BURST)) {
      await page.keyboard.press(next);
      await page.waitForFunction(() => heard.panes > 0, null, { polling: 50 });
      await expect(page.locator(".stale-mark")).toHaveCount(0);
      report(name, [await page.evaluate(() => heard.panes)]);
      await page.waitForTimeout(pause);
    }
  };
  await app.open();
  await timeKeys("key in Toy", await aim(app), MILLISECONDS_A_KEY);
  await app.press("TableGen");
  await app.writeTableGen(td);
  await app.press("Add it to the passes");
  await app.goToStage("MLIRGen");
  await app.tableGenEditor.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowLeft");
  await timeKeys("key in TableGen", "1", MILLISECONDS_A_KEY);
  report("testing", await tasksDuring(page, () => timeKeys("key during tests", "1", MILLISECONDS_TO_START_TESTS)));
}

/** Outside a test, assertions wait only a few seconds. */
class PatientPage extends PlaygroundPage {
  override async settled(): Promise<void> {
    await this.page.waitForSelector("main[data-busy=false]");
  }
}

async function inNewPage(work: (app: PlaygroundPage) => Promise<void>): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(listen);
  await work(new PatientPage(page));
  await page.close();
}

const [executablePath = "", mlir = "", toy = "", td = ""] = process.argv.slice(2);
const [browser, stopServing] = await Promise.all([chromium.launch({ executablePath }), serve()]);
try {
  await inNewPage((app) => optimize(app, readFileSync(mlir, "utf8")));
  await inNewPage(typeInExamples);
  await inNewPage((app) => typeInLongProgram(app, readFileSync(toy, "utf8")));
  await inNewPage((app) => typeInTableGen(app, readFileSync(td, "utf8")));
} finally {
  await browser.close();
  stopServing();
}
