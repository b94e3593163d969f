// The demo, in a browser. With `PICTURE=demo.png` it saves the README's picture.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { init, Replay } from "lockframe";
import type { Page } from "playwright-core";
import { createServer } from "vite";

import { buildLevel, GAME, rulesOf } from "../demo/game.js";
import { visit } from "./browser.js";

/** Both peers' figures of one frame. */
async function readFigures(page: Page): Promise<{ rollbacks: number; stepped: number; checksum?: string }[]> {
  const texts = await page.locator("dd").allTextContents();
  return [texts.slice(0, 5), texts.slice(5)].map(([, , rollbacks, stepped = "", checksum]) => ({
    rollbacks: Number(rollbacks),
    stepped: parseInt(stepped),
    checksum,
  }));
}

async function waitForTick(page: Page, tick: number): Promise<void> {
  await page.waitForFunction((least) => Number(document.querySelector("dd")?.textContent) >= least, tick);
}

test("the demo's peers agree, save a replay, and name a forced desync", async (context) => {
  await init();
  const server = await (await createServer({ root: "demo", logLevel: "error", server: { port: 0 } })).listen();
  context.after(() => server.close());

  await visit(server.resolvedUrls?.local[0], async (page) => {
    await page.locator("#delay").fill("120");
    await page.locator("#loss").fill("20");
    await waitForTick(page, 300);
    const [blue, green] = await readFigures(page);
    assert.ok(blue && green && blue.rollbacks > 0 && green.rollbacks > 0);
    assert.match(blue.checksum ?? "", /^[0-9a-f]{16}$/);
    assert.equal(blue.checksum, green.checksum);
    if (process.env.PICTURE) await page.screenshot({ path: process.env.PICTURE });

    await page.keyboard.press("ArrowLeft");
    assert.deepEqual([await page.isChecked("#peer-0 .bot"), await page.isChecked("#peer-1 .bot")], [true, false]);

    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#replay")]);
    using replay = new Replay(await readFile(await saved.path()), GAME);
    assert.ok(replay.lastTick() > 280);
    assert.equal(replay.verify(rulesOf(buildLevel())), undefined, "Node plays it as the browser did");

    await page.click("#desync");
    await page.locator("#cause").waitFor();
    assert.match((await page.textContent("#cause")) ?? "", /first difference at tick \d+.*mass.*60.*61/s);
    assert.match((await page.textContent("#verdict")) ?? "", /Desync/);

    await page.click("#restart");
    await page.getByText("The checksums agree.").waitFor();
    assert.ok(await page.locator("#cause").isHidden());
  });
});
