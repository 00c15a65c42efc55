import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { PROJECT_ROOT } from "../support/repository.js";

const WATCHER = `
  const vm = require("node:vm");
  const parts = [];
  vm.Script = class extends vm.Script {
    constructor(text, options) {
      super(text, options);
      parts.push({ files: text.match(/(?<=^\\/\\/ )src.*/gm) ?? [], isRefused: this.cachedDataRejected });
    }
  };
  process.on("exit", () => console.error(JSON.stringify(parts)));
  process.argv.splice(1, 0, "crucible");
  require("./bin/crucible.js");
`;

/** The source files in the parts that a command loads, and those of them whose bytecode V8 refuses. */
function loadedBy(...args: string[]): { files: string[]; refused: string[] } {
  const { stderr } = spawnSync(process.execPath, ["-e", WATCHER, ...args], { cwd: PROJECT_ROOT, encoding: "utf8" });
  const parts: { files: string[]; isRefused: boolean }[] = JSON.parse(stderr);
  const refused = parts.filter(({ isRefused }) => isRefused);
  return { files: parts.flatMap(({ files }) => files), refused: refused.flatMap(({ files }) => files) };
}

it("loads only the parts that a command needs", () => {
  const { files } = loadedBy("audit", "--no-cache", "--root", "fixtures/example/meter");
  expect(files).toContain("src/core/flow/evaluate.ts");
  expect(files).not.toContain("src/languages/javascript/index.ts");
  expect(files.filter((file) => file.startsWith("src/execute/"))).toEqual([]);
});

it("gives V8 bytecode that it accepts, for all but the report's format", () => {
  const { files, refused } = loadedBy("audit", "--no-cache", "--format", "json", "--root", "fixtures/example");
  expect(files).toContain("src/languages/rust/index.ts");
  expect(refused.filter((file) => !file.startsWith("src/report/"))).toEqual([]);
});
