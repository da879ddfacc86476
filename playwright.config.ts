import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const chromiumOnPath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((path) => existsSync(path));

export default defineConfig({
  testDir: "e2e",
  outputDir: "target/e2e",
  globalSetup: "./e2e/serve.ts",
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    // Otherwise every test would fetch the whole site. Those of the service worker allow it.
    serviceWorkers: "block",
    launchOptions: { executablePath: process.env.CHROMIUM ?? chromiumOnPath },
  },
});
