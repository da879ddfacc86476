import { expect, siteUrl, test } from "./fixtures";

test("the editor and the worker start from a sub-path", async ({ page, context }) => {
  const compiler = context.waitForEvent("response", (response) => response.url().includes("worker_bg.wasm"));
  await page.goto(siteUrl());
  await expect(page.getByRole("textbox", { name: "Program text" })).toBeVisible();
  expect((await compiler).ok()).toBe(true);
});
