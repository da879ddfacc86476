import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base } from "@playwright/test";
import sirv from "sirv";
import { excuse, expect, test } from "./fixtures";
import { PlaygroundPage, printing } from "./playground-page";

const FAILED = /Failed to load|Failed to fetch|NetworkError|is not defined/;

test("whichever file of the page fails to download, it says so and loses nothing", async ({ app, page, faults }) => {
  await app.write(printing(7));
  for (const file of [/page-\w+_bg\.wasm/, /page-\w+\.js/, /editor-\w+\.js/, /page-\w+\.css/]) {
    await page.route(file, (route) => route.abort());
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("Toyground could not be loaded");
    await page.unrouteAll();
  }
  await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
  await expect(app.output).toContainText("7.000000");
  await expect(page.getByRole("alert")).toHaveCount(0);
  excuse(faults, FAILED);
});

test("if the compiler fails to download, typing goes on and it can be tried again", async ({ app, page, faults }) => {
  for (const file of [/start-worker\.js/, /\/worker\.js/, /worker_bg\.wasm/]) {
    await page.context().route(file, (route) => route.abort());
    await app.open("#lesson/ast");
    await app.reload();
    await expect(page.getByRole("alert")).toContainText("The compiler could not be loaded");
    await app.write(printing(7));
    await page.context().unrouteAll();
    await app.press("Try again");
    await expect(app.output).toContainText("7.000000");
    await expect(page.locator(".excerpt").first()).toContainText("8.000000");
  }
  excuse(faults, FAILED);
});

base("while the compiler downloads, the text can be edited and a bar shows the progress", async ({ page }) => {
  const compiler = await readFile("dist/worker_bg.wasm");
  const half = compiler.length >> 1;
  const files = sirv("dist");
  const server = createServer((request, response) => {
    if (request.url?.startsWith("/worker_bg.wasm")) server.emit("compiler", response);
    else files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const asked = once(server, "compiler") as Promise<[ServerResponse]>;
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  const app = new PlaygroundPage(page);
  await expect(app.editor).toContainText("transpose");
  await app.editor.fill(printing(7));

  const [response] = await asked;
  response.writeHead(200, { "Content-Type": "application/wasm" }).write(compiler.subarray(0, half));
  const bar = page.getByRole("progressbar", { name: "Loading the compiler" });
  let sent = half;
  // Reports are spaced out, and each needs a new chunk.
  const position = () => {
    response.write(compiler.subarray(sent, ++sent));
    return bar.evaluate((element: HTMLProgressElement) => element.position);
  };
  await expect.poll(position).toBeCloseTo(0.5);

  response.end(compiler.subarray(sent));
  await expect(app.output).toContainText("7.000000");
  await expect(bar).toHaveCount(0);
  server.closeAllConnections();
  server.close();
});
