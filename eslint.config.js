import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["cdp_proxy/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["scripts/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["cdp_proxy/injected/**/*.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExportNamedDeclaration > VariableDeclaration[kind=let]",
          message: "A chunk's exports are copied when it is installed, so later assignments would be lost.",
        },
      ],
    },
  },
];
