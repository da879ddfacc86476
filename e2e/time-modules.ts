// For `cargo xtask bench`: times WebAssembly modules in Chromium, and prints one line of milliseconds for each.
// Its arguments are the browser's path, the number of samples, and the modules' files.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";

/** The browser's clock is coarse, so a sample is the mean of as many calls as fill this time. */
const MILLISECONDS_A_SAMPLE = 20;

const [executablePath = "", runs, ...files] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();

const times = await page.evaluate(
  async ({ modules, runs, sample }) => {
    const printed = new Set<number>();
    const print = (sum: number) => printed.add(sum);
    const imports = { toyground: { print_fixed: print, print_general: print, print_byte() {}, trap_number() {}, trap() {} } };
    const mains: (() => void)[] = [];
    for (const bytes of modules) {
      const { instance } = await WebAssembly.instantiate(new Uint8Array(bytes), imports);
      mains.push(instance.exports["main"] as () => void);
    }
    const time = (main: () => void) => {
      const start = performance.now();
      let calls = 0;
      for (; performance.now() - start < sample; calls++) main();
      return (performance.now() - start) / calls;
    };
    // The browser optimizes a function in the background once it has run for a while, and uses that from its next call.
    for (let warmUp = 0; warmUp < 5; warmUp++) {
      mains.forEach(time);
      await new Promise((resume) => setTimeout(resume, 100));
    }
    const rounds = Array.from({ length: runs }, () => mains.map(time));
    const sums = [...printed];
    if (sums.length === 0 || Math.max(...sums) - Math.min(...sums) > 1e-9 * Math.max(...sums)) {
      throw new Error(`the modules disagree: ${sums.join(", ")}`);
    }
    return mains.map((_, module) => rounds.map((round) => round[module]));
  },
  { modules: files.map((file) => [...readFileSync(file)]), runs: Number(runs), sample: MILLISECONDS_A_SAMPLE },
);

await browser.close();
console.log(times.map((milliseconds) => milliseconds.join(" ")).join("\n"));
