import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["dist", "pkg", "test-results"] }, typescript.configs.strict, {
  files: ["build/**", "site/**"],
  rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
});
