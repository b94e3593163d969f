// The packed package, in an empty project outside the checkout. It runs the README's sample.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { build, createServer, preview } from "vite";

import { visit } from "./browser.js";

const root = mkdtempSync(join(tmpdir(), "lockframe-"));
after(() => rmSync(root, { recursive: true }));

function run(program: string, ...parameters: string[]): string {
  return execFileSync(program, parameters, { cwd: root, encoding: "utf8" }).trim();
}

const sample = /```js\n(.*?)```/s.exec(readFileSync("README.md", "utf8"))?.[1] ?? "";
writeFileSync(join(root, "package.json"), JSON.stringify({ type: "module" }));
writeFileSync(join(root, "main.js"), sample);
run("npm", "install", "--offline", "--no-audit", "--no-fund", run("npm", "pack", "--silent", resolve(".")));
const printed = run("node", "main.js");

/** Writes a page that shows what the sample prints. */
function writePage(name: string, head: string): void {
  const log = "<script>console.log = (...parts) => document.body.append(parts.join(' '))</script>";
  writeFileSync(join(root, name), `<!doctype html>${head}<body>${log}<script type="module" src="./main.js"></script>`);
}

async function assertShown(url: string | undefined): Promise<void> {
  await visit(url, (page) => page.getByText(printed).waitFor());
}

test("Node runs it", () => {
  assert.match(printed, /^([0-9a-f]{16}) \1$/);
});

test("its types hold for Node and for bundlers", () => {
  const misuse =
    "// @ts-expect-error A float is no Fx.\nShape.sphere(0.5);\n// @ts-expect-error\nstart.remove(ground);\n";
  writeFileSync(
    join(root, "typed.ts"),
    `${sample.replace("const rules =", 'const rules: import("lockframe").Rules =')}${misuse}`,
  );
  const strict = [resolve("node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--target", "es2022", "typed.ts"];
  assert.equal(run("node", ...strict, "--module", "nodenext"), "");
  assert.equal(run("node", ...strict, "--module", "preserve"), "");
});

test("a bundler serves it, and builds it", async (context) => {
  writePage("index.html", "");
  const config = { root, logLevel: "error", server: { port: 0 }, preview: { port: 0 } } as const;
  const development = await (await createServer(config)).listen();
  context.after(() => development.close());
  await assertShown(development.resolvedUrls?.local[0]);

  await build(config);
  const production = await preview(config);
  context.after(() => production.close());
  await assertShown(production.resolvedUrls?.local[0]);
});

test("a browser loads it without a bundler", async (context) => {
  const imports = { lockframe: "./node_modules/lockframe/dist/index.js" };
  writePage("plain.html", `<script type="importmap">${JSON.stringify({ imports })}</script>`);
  const files = await preview({ root, logLevel: "silent", build: { outDir: "." }, preview: { port: 0 } });
  context.after(() => files.close());
  await assertShown(`${files.resolvedUrls?.local[0] ?? ""}plain.html`);
});
