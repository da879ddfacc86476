import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["dist", "target", "test-results"]), js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: {
    parserOptions: {
      project: ["tsconfig.json", "e2e/tsconfig.json", "frontend/offline/tsconfig.json"],
      tsconfigRootDir: import.meta.dirname,
    },
  },
  rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
});
