// It is run from the root of the repository, so that it covers the VS Code client too.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["web/dist"] },
  js.configs.recommended,
  { files: ["web/{page,playground,site,tests}/**", "web/benchmark.js"], languageOptions: { globals: globals.browser } },
  { files: ["web/*.js", "web/tests/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["editors/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
