// For `cargo xtask bench --log`: opens a log in the site in `dist/`, and prints the milliseconds until its first stage is on
// show, and the megabytes by which that raised the peak memory of all the browser's processes. It needs Linux's `/proc`.
// Its arguments are the browser's path and the log's.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { PlaygroundPage } from "./playground-page";
import serve from "./serve";

const [executablePath = "", log = ""] = process.argv.slice(2);
const [browser, stopServing] = await Promise.all([chromium.launch({ executablePath }), serve()]);

async function megabytes(field: "VmRSS" | "VmHWM"): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const kibibytes = (id: number) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return processInfo.reduce((sum, { id }) => sum + (kibibytes(id) * 1024) / 1e6, 0);
}

try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  const app = new PlaygroundPage(page);
  await app.open();
  await app.press(/^Examples and drafts/);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.press(/^Open a file/)]);
  const before = await megabytes("VmRSS");
  const start = performance.now();
  await chooser.setFiles(log);
  await page.waitForFunction(
    () => {
      const isRead = document.querySelector(".output")?.textContent.includes("The log is read in your browser");
      return isRead && document.querySelector('main[data-awaited="nothing"]') !== null;
    },
    undefined,
    { polling: 20 },
  );
  console.log(performance.now() - start, (await megabytes("VmHWM")) - before);
} finally {
  await browser.close();
  stopServing();
}
