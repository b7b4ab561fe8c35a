// Bundles pages/ into the folder given as the only argument.

import { cpSync, readdirSync } from "node:fs";
import { build } from "esbuild";

const outdir = process.argv[2];
cpSync("pages", outdir, { recursive: true, filter: (path) => !/\.jsx?$/.test(path) });
await build({
  entryPoints: readdirSync("pages")
    .filter((name) => /\.jsx?$/.test(name))
    .map((name) => `pages/${name}`),
  outdir,
  bundle: true,
  minify: true,
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"' },
});
