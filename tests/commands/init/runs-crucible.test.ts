import { expect, it } from "vitest";
import { runsCrucible } from "../../../src/commands/init/runs-crucible.js";

it.each([
  "exec npx --no -- crucible audit --staged",
  'node "tools/bin/crucible.js" gate --staged',
  "echo checking && node_modules/.bin/crucible audit",
  "      - id: crucible # tests\r\n",
  "      - uses: acme/crucible@v1",
])("%j runs crucible", (text) => {
  expect(runsCrucible(text)).toBe(true);
});

it.each([
  "installed=$(command -v eslint)",
  "npx eslint packages/crucible-ui",
  "npx eslint crucible.json",
  "make # then crucible audit",
  'echo "remember; crucible audit"',
  "  - name: crucible audit",
  "      - id: crucible-ui-lint",
  "crucible explain",
])("%j only looks as if it did", (text) => {
  expect(runsCrucible(text)).toBe(false);
});
