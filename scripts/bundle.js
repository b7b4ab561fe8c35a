// Builds cdp_proxy/injected/bundle.json, which is committed so that installing needs no Node.
// With --check it writes nothing, and fails if that file is stale.
//
// Each subject's index.js is an entry point. esbuild splits what they share into chunks, so a document is sent
// only the chunks that a call needs, and each of them once.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { build, transform } from "esbuild";

const { values: options, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });
const folder = positionals[0] ?? fileURLToPath(new URL("../cdp_proxy/injected", import.meta.url));
const subjects = readdirSync(folder).filter((name) => existsSync(join(folder, name, "index.js")));

const { outputFiles, metafile } = await build({
  absWorkingDir: folder,
  entryPoints: Object.fromEntries(subjects.sort().map((name) => [name, `${name}/index.js`])),
  outdir: ".",
  bundle: true,
  splitting: true,
  format: "esm",
  metafile: true,
  write: false,
});

const withImports = (name) => [...metafile.outputs[name].imports.flatMap(({ path }) => withImports(path)), name];
const bundle = { entryPoints: {}, chunks: {}, standalone: {} };

// An isolated world cannot import modules. So a chunk becomes a statement that keeps its exports on `this`.
for (const { path, text } of outputFiles) {
  const name = basename(path);
  const { entryPoint, exports } = metafile.outputs[name];
  const { code } = await transform(text, { format: "cjs", minify: true });
  const key = JSON.stringify(`./${name}`);
  const run = `((require,module)=>{${code}return{...module.exports}})(name=>this[name],{})`;
  bundle.chunks[name] = entryPoint ? `Object.assign(this,this[${key}]??=${run});` : `this[${key}]??=${run};`;
  if (entryPoint) bundle.entryPoints[name] = { exports, chunks: [...new Set(withImports(name))] };
}

// These run where there are no chunks, so each is one function that imports nothing.
for (const file of readdirSync(join(folder, "standalone")).sort()) {
  const { default: script } = await import(pathToFileURL(join(folder, "standalone", file)));
  const { code } = await transform(`(${script})`, { minifyWhitespace: true });
  bundle.standalone[basename(file, ".js")] = code.trim().slice(0, -";".length);
}

const target = join(folder, "bundle.json");
const built = `${JSON.stringify(bundle, null, 1)}\n`;
if (!options.check) {
  writeFileSync(target, built);
} else if (readFileSync(target, "utf8").replaceAll("\r\n", "\n") !== built) {
  console.error(`${target} is stale. Run: npm run bundle`);
  process.exitCode = 1;
}
