import { fileURLToPath } from "node:url";

import { defineConfig } from "vite";

export default defineConfig({
  // No browser needs to know `using`.
  oxc: { target: "es2022" },
  // A project that has installed the package needs no alias.
  resolve: { alias: { lockframe: fileURLToPath(new URL("../dist/index.js", import.meta.url)) } },
});
