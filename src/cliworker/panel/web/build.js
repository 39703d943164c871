// Writes ../static/workers.js (the panel) and ../static/host.js (the page of `cliworker panel`).
import { readFileSync, readdirSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";

// A style sheet is imported as text, with the sheets that it imports itself.
const styleSheets = {
  name: "style-sheets",
  setup(plugin) {
    plugin.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const sheet = await build({ entryPoints: [path], bundle: true, minify: true, write: false });
      return { contents: sheet.outputFiles[0].text, loader: "text" };
    });
  },
};

function licences(inputs) {
  const folders = inputs.flatMap(
    (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  return [...new Set(folders)].map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(`${folder}/${file}`, "utf8").replaceAll("*/", "* /");
    return `/*! ${folder.replace("node_modules/", "")}\n\n${text}*/\n`;
  });
}

const { outputFiles, metafile } = await build({
  entryPoints: { workers: "src/mount.tsx", host: "src/host/page.ts" },
  outdir: "../static",
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  write: false,
  legalComments: "none",
  plugins: [styleSheets],
});
for (const { path, text } of outputFiles) {
  const [, { inputs }] = Object.entries(metafile.outputs).find(([name]) =>
    path.endsWith(name.split("/").pop()),
  );
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, [text, ...licences(Object.keys(inputs))].join(""));
}
