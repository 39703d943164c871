// Writes ../static/workers.js (the panel) and ../static/host.js (the page of `cliworker panel`).
import { readFileSync, readdirSync, mkdirSync, writeFileSync } from "node:fs";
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

async function bundle(entry, name) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    metafile: true,
    write: false,
    legalComments: "none",
    plugins: [styleSheets],
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  const parts = [outputFiles[0].text, ...licences(Object.keys(inputs))];
  writeFileSync(`../static/${name}`, parts.join(""));
}

mkdirSync("../static", { recursive: true });
await bundle("src/mount.tsx", "workers.js");
await bundle("src/host/page.ts", "host.js");
