import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import type { Options } from "./e2e/fixtures";

const onPath = (program: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));

const stockFirefox = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
const launchOptions = { executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium") };

export default defineConfig<object, Options>({
  testDir: "e2e",
  outputDir: "target/e2e",
  globalSetup: "./e2e/serve.ts",
  fullyParallel: true,
  workers: "100%",
  // A test that passes only the second time is listed as flaky.
  retries: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // Otherwise every test would fetch the whole site. Those of the service worker allow it.
    serviceWorkers: "block",
  },
  projects: [
    {
      name: "chromium",
      testIgnore: "firefox.spec.ts",
      use: { launchOptions },
    },
    {
      name: "single-file",
      testMatch: ["tutorial.spec.ts", "lesson*.spec.ts"],
      use: { launchOptions, isSingleFile: true },
    },
    {
      name: "firefox",
      testMatch: "firefox.spec.ts",
      use: {
        browserName: "firefox",
        // This channel drives it over WebDriver BiDi. With no stock Firefox, Playwright takes its own build.
        // Playwright is held at 1.64: later ones send a command for media features that Firefox ESR 153 refuses.
        ...(stockFirefox ? { channel: "moz-firefox", launchOptions: { executablePath: stockFirefox } } : {}),
      },
    },
  ],
});
