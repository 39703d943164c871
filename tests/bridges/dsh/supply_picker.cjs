// The pinned wheel lacks a package that `dsh web` needs. This resolves it to the maker's npm release.

const NAME = "@deepseek-ai/dsh-host-directory-picker";
const url = require("node:url").pathToFileURL(`${process.env.PICKER_FOLDER}/lib/index.js`).href;
require("node:module").registerHooks({
  resolve: (specifier, context, next) =>
    specifier === NAME ? { url, format: "module", shortCircuit: true } : next(specifier, context),
});
