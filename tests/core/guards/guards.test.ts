import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { emptyContext } from "../../../src/core/events/context.js";
import { guardDetector } from "../../../src/core/guards/guard.js";
import { audit, detect, edit } from "../../../src/sdk/test.js";

const ownFile = (name) => readFileSync(new URL(`../../../${name}`, import.meta.url), "utf8");
const BASE = { id: "team/guard", files: ["src"], message: "Not here." };
const TEXT = { ...BASE, forbid: ["sleep\\("], mustFire: "sleep(1)", mustStaySilent: "wake(1)" };
const projectOf = (guard, files, rest = {}) => ({
  ...files,
  "crucible.json": JSON.stringify({ guards: [guard], ...rest }),
});

async function found(guard, files, rest) {
  const { findings } = await detect(audit(), { project: projectOf(guard, files, rest) });
  return findings.map(({ file, line, message }) => `${file}:${line} ${/`(.*?)`/.exec(message)[1]}`);
}

describe("a guard on text", () => {
  const files = {
    "src/a.ts": '// sleep(1)\nsleep(2);\n"sleep(3)";\n',
    "src/b.sql": "sleep(4)",
    "lib/c.ts": "sleep(5)",
  };

  test("reports each match in its files, and counts them", async () => {
    expect(await found(TEXT, files)).toEqual([
      "src/a.ts:1 sleep(",
      "src/a.ts:2 sleep(",
      "src/a.ts:3 sleep(",
      "src/b.sql:1 sleep(",
    ]);
    const guard = { ...TEXT, severity: "warning", fix: "Wait for it." };
    const { findings, examined } = await detect(audit(), { project: projectOf(guard, files) });
    expect([findings[0].severity, findings[0].fix, examined["team/guard"]]).toEqual(["warning", "Wait for it.", 2]);
  });

  test("passes over comments, strings and allowed files when told to", async () => {
    expect(await found({ ...TEXT, in: "code", allow: ["**/*.sql"] }, files)).toEqual(["src/a.ts:2 sleep("]);
  });

  test("does not count a file that cannot be read", () => {
    const context = emptyContext();
    context.sources.paths = ["src/logo.png"];
    expect(guardDetector(TEXT, () => true, {}).detect(context)).toEqual({ examined: 0, detections: [] });
  });

  test("is configured and suppressed by its id", async () => {
    expect(await found(TEXT, files, { rules: { "team/guard": "off" } })).toEqual([]);
    expect(await found(TEXT, { "src/a.ts": "sleep(1); // crucible-ignore team/guard: a demo\n" })).toEqual([]);
  });

  test("tells an agent only of the match that it wrote", async () => {
    const event = edit("src/a.ts", "sleep(1);\nsleep(2);\n", { written: "sleep(1);\n" });
    const { findings } = await detect(event, { project: projectOf(TEXT, files) });
    expect(findings).toMatchObject([{ rule: "team/guard", line: 1 }]);
  });
});

describe("a guard on imports", () => {
  const imports = (forbidImports, mustFire, rest) => ({
    ...BASE,
    forbidImports,
    mustFire,
    mustStaySilent: "// x",
    ...rest,
  });

  test("reads every form of a script's, and none in a string", async () => {
    const lines = [
      'import type { A } from "fs";',
      'export * from "../db/pool.js";',
      'const b = await import("node:fs/promises");',
      "const c = require(`pg`);",
      'const text = `${/`/.test("")} import d from "pg"`;',
      'import e from "pg-format";',
      'import f from "node:path";',
    ];
    const guard = imports(["node:*", "pg", "./db"], 'import "pg";', { allowImports: ["path"] });
    expect(await found(guard, { "src/a.ts": lines.join("\n"), "src/a.md": lines[0] })).toEqual([
      "src/a.ts:1 fs",
      "src/a.ts:2 ./db/pool.js",
      "src/a.ts:3 node:fs/promises",
      "src/a.ts:4 pg",
    ]);
  });

  test("reads Python's, relative ones too", async () => {
    const text = '"""\nimport os\n"""\nimport json, os.path as p\nfrom .db import (\n    pool,\n)\nimport oslo\n';
    const files = { "src/shop/__init__.py": "", "src/shop/a.py": text };
    expect(await found(imports(["os", "shop.db"], "import os"), files)).toEqual([
      "src/shop/a.py:4 os.path",
      "src/shop/a.py:5 shop.db.pool",
    ]);
  });

  test("reads Go's and Rust's", async () => {
    const files = {
      "src/a.go": 'package a\n\nimport (\n\t"fmt"\n\t// "os"\n\trun "os/exec"\n)\n',
      "src/a.rs": "use std::{fmt, fs::{self, File as F}};\n// use std::fs;\nfn a() { std::fs::read(1); }\n",
    };
    expect(await found(imports(["os", "std::fs"], ['import "os"', "use std::fs;"]), files)).toEqual([
      "src/a.go:6 os/exec",
      "src/a.rs:1 std::fs",
      "src/a.rs:1 std::fs::File",
      "src/a.rs:3 std::fs::read",
    ]);
  });
});

describe("a guard on layers", () => {
  const layered = (extension, rest) => ({
    ...BASE,
    layers: ["./src/db/", ["src/web", "src/jobs"], "src/db/admin", "src/lib.rs"],
    mustFire: { file: `src/new/a.${extension}`, text: "\n" },
    mustStaySilent: { file: `src/db/a.${extension}`, text: "\n" },
    ...rest,
  });

  test("lets a folder import only itself, lower folders and what is in no layer", async () => {
    const files = {
      "tsconfig.json": '{ "compilerOptions": { "paths": { "#app/*": ["src/*"] } } }',
      "src/db/a.ts": 'import "./b.js";\nimport "../web/a.js";\nimport "#app/web/a";\nimport "./admin/a.js";\n',
      "src/db/admin/a.ts": 'import "../../web/a.js";',
      "src/web/a.ts": 'import "../db/a.js";\nimport "../jobs";\nimport "pg";\nimport "../../package.json";\n',
      "src/new/a.ts": "",
      "src/new/a.md": "",
    };
    expect(await found(layered("ts"), files)).toEqual([
      "src/db/a.ts:2 ./src/web/a.js",
      "src/db/a.ts:3 #app/web/a",
      "src/db/a.ts:4 ./src/db/admin/a.js",
      "src/new/a.ts:1 src/new/a.ts",
      "src/web/a.ts:2 ./src/jobs",
    ]);
    const lenient = layered("ts", {
      allowImports: ["./src/web", "./src/db", "#app"],
      allow: ["src/new/a.ts"],
      mustFire: { file: "src/b.ts", text: "\n" },
    });
    expect(await found(lenient, files)).toEqual(["src/web/a.ts:2 ./src/jobs"]);
  });

  test.each([
    [
      "py",
      { "src/db/a.py": "from web.page import show\nimport os.path", "src/web/page.py": "from db import a" },
      "web.page.show",
    ],
    [
      "go",
      {
        "go.mod": "module shop",
        "src/db/a.go": 'package db; \nimport "shop/src/web"',
        "src/web/a.go": 'package web\nimport "shop/src/db"',
      },
      "shop/src/web",
    ],
    [
      "rs",
      {
        "Cargo.toml": '[package]\nname = "shop"',
        "src/lib.rs": "mod db;\nmod web;",
        "src/db.rs": "use crate::web::Page;\nmod tests { use super::*; }",
        "src/web/mod.rs": "use crate::db::Pool;",
      },
      "crate::web::Page",
    ],
  ])("follows the imports of .%s files", async (extension, files, name) => {
    expect(await found(layered(extension), files)).toEqual([expect.stringMatching(`^src/db.* ${name}$`)]);
  });
});

test.each([
  [{ layers: ["src", ["./src/"]] }, "names each folder once"],
  [{ files: ["source"] }, '"team/guard" examined no file'],
  [{ allow: ["src"] }, "examined no file"],
  [{ forbid: undefined, forbidImports: ["pg"], files: ["*.md"] }, "examined no file"],
  [{ mustFire: ["sleep(1)", "Sleep(1)"] }, 'does not fire on its mustFire sample, "Sleep(1)"'],
  [{ mustFire: { file: "lib/a.ts", text: "sleep(1)" } }, "does not fire on its mustFire sample"],
  [{ mustStaySilent: "asleep(1)" }, "fires on its mustStaySilent sample"],
  [{ mustStaySilent: { file: "lib/a.ts", text: "sleep(1)" } }, "cannot read its mustStaySilent sample"],
  [{ mustFire: undefined }, 'guards.0 needs "mustFire"'],
  [{ mustFire: [] }, "at least one sample"],
  [{ forbid: ["("] }, "Invalid regular expression"],
  [{ forbid: ["a*"] }, "does not match empty text"],
  [{ forbid: undefined }, 'needs "forbid" or "forbidImports"'],
  [{ id: "tautology" }, "not taken by a built-in rule"],
])("a guard with %j fails the run", async (change, message) => {
  await expect(found({ ...TEXT, ...change }, { "src/a.ts": "wake();", "a.md": "Prose" })).rejects.toThrow(message);
});

test("crucible's own configuration fits the schema, and keeps its core pure", async () => {
  const project = {
    "crucible.json": ownFile("crucible.json"),
    "src/cli/a.ts": "export {};\n",
    "src/languages/go/scan/a.ts": "export {};\n",
    "src/core/base/a.ts":
      'import "./b.js";\nimport "node:fs";\nimport "yaml";\nimport "../../git/run.js";\nprocess.exit();\n',
  };
  const { findings } = await detect(audit(), { project });
  expect(findings.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
  expect(new Ajv().validate(JSON.parse(ownFile("crucible.schema.json")), JSON.parse(project["crucible.json"]))).toBe(
    true,
  );
});
