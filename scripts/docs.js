// Writes docs/rules.md and docs/rules/ from the rules themselves.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createJiti } from "jiti";

const docs = new URL("../docs/", import.meta.url);
const { ruleDocs } = await createJiti(import.meta.url, { fsCache: false }).import("../src/commands/explain/pages.ts");

rmSync(new URL("rules", docs), { recursive: true, force: true });
mkdirSync(new URL("rules", docs));
for (const [path, text] of ruleDocs()) writeFileSync(new URL(path, docs), text);
