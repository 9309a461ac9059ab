// Bundles src/ into prebuilt/, which the command embeds. With --check it checks the types, and that prebuilt/ is current.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const home = fileURLToPath(new URL(".", import.meta.url));
const { outputFiles } = buildSync({
  absWorkingDir: home,
  entryPoints: { app: "src/main.ts", index: "src/index.html" },
  outdir: "prebuilt",
  loader: { ".html": "copy" },
  define: { MODULE_URL: "import.meta.url" },
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  lineLimit: 160,
  write: false,
});

if (process.argv.includes("--check")) {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const { status } = spawnSync(process.execPath, [tsc], { cwd: home, stdio: "inherit" });
  const stale = outputFiles.filter(({ path, text }) => readFileSync(path, "utf8") !== text);
  for (const { path } of stale) console.error(`${path} is stale: run node host-rust/cli/page/build.mjs`);
  process.exitCode = status === 0 && stale.length === 0 ? 0 : 1;
} else {
  for (const { path, contents } of outputFiles) writeFileSync(path, contents);
}
