// Headless Chromium.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";

import { chromium, type Page } from "playwright-core";

/** Visits a page in the Chromium that `CHROMIUM` names, or the one in PATH. An error on the page fails the visit. */
export async function visit(url: string | undefined, use: (page: Page) => Promise<void>): Promise<void> {
  assert.ok(url);
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--enable-unsafe-swiftshader"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 610 } });
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(180_000);
    await page.goto(url);
    await use(page).finally(() => assert.deepEqual(errors, []));
  } finally {
    await browser.close();
  }
}
