import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { hasTool } from "../../support/toolchains.js";
import { follow, source, workflow } from "./support.js";

const manifest = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest }, null, 2);

describe("package scripts", () => {
  const run = (command, scripts) =>
    follow({ ...workflow(`run: ${command}\nshell: bash`), "package.json": manifest(scripts) });

  it.each([
    ["jest; echo x", "sequence"],
    ["jest | cat", "pipe"],
    ["jest && echo x", "strict"],
  ])("get neither -e nor pipefail from the step: %j is %s", async (test, status) => {
    expect((await run("npm test", { test })).statuses).toEqual([status]);
  });

  it.each([
    ["npm test --ci", ["jest"]],
    ["npm t -- --ci", ["jest --ci"]],
    ["pnpm test --ci", ["jest --ci"]],
    ["yarn run test --ci", ["jest --ci"]],
    ["bun run test", ["jest"]],
    ["bun test", ["bun test"]],
    ["npm run other --if-present", []],
    ["npm run unit", ["mocha", "ava"]],
    ["npx run-s 'part:*'", ["tap"]],
    ["npx concurrently npm:test 'npm run part:a'", ["jest", "tap"]],
  ])("%s runs %j", async (command, commands) => {
    const scripts = { test: "jest", preunit: "mocha", unit: "ava", "part:a": "tap" };
    expect((await run(command, scripts)).commands).toEqual(commands);
  });

  it.each([
    ["npm test --workspaces", ["jest", "mocha"]],
    ["npm test -w packages/b", ["mocha"]],
    ["pnpm -r test", ["jest", "mocha"]],
    ["pnpm --filter @x/a run test", ["jest"]],
    ["pnpm --filter '!@x/a' test", ["mocha"]],
    ["pnpm -C packages/b test", ["mocha"]],
    ["yarn workspace @x/b test", ["mocha"]],
    ["yarn workspaces foreach -p run test", ["jest", "mocha"]],
    ["npx turbo run verify", ["jest", "mocha"]],
    ["npx lerna run test --scope @x/a", ["jest"]],
    ["npx nx run-many -t test", ["jest", "mocha"]],
  ])("%s reaches the members %j", async (command, commands) => {
    const found = await follow({
      ...workflow(`run: ${command}`),
      "package.json": manifest({}, { workspaces: ["packages/*"] }),
      "turbo.json": '{ "tasks": { "verify": { "dependsOn": ["test"] } } }',
      "packages/a/package.json": manifest({ test: "jest" }, { name: "@x/a" }),
      "packages/b/package.json": manifest({ test: "mocha" }, { name: "@x/b" }),
      "other/package.json": manifest({ test: "ava" }),
    });
    expect(found.commands).toEqual(commands);
  });
});

describe("make", () => {
  const run = (Makefile, command = "make test") => follow({ ...workflow(`run: ${command}\nshell: bash`), Makefile });
  const RECIPES = [
    ["test:\n\t@$(T)\n\techo x", "strict"],
    ["test:\n\t-$(T)", "setting"],
    ["test:\n\t@-$(T)", "setting"],
    [".IGNORE:\ntest:\n\t$(T)", "setting"],
    ["test:\n\t$(T) | cat", "pipe"],
    ["test:\n\t$(T); echo x", "sequence"],
    ["test:\n\t$(T); rc=$$?; \\\n\techo x; exit $$rc", "strict"],
    ["test:\n\tfor p in $$(ls /); do $(T) || exit 1; done", "strict"],
    [".ONESHELL:\ntest:\n\t$(T)\n\techo x", "sequence"],
    [".ONESHELL:\n.SHELLFLAGS = -ec\ntest:\n\t$(T)\n\techo x", "strict"],
    ["SHELL := /bin/bash -o pipefail\ntest:\n\t$(T) | cat", "strict"],
    ["SHELL = bash\n.SHELLFLAGS = -eo pipefail -c\ntest:\n\t$(T) | cat", "strict"],
  ];

  it.each(RECIPES)("%j is %s", async (text, status) => {
    expect((await run(text, "make test T=pytest")).statuses).toEqual([status]);
  });

  it.runIf(hasTool("make", "--version"))("agrees with make on every recipe", () => {
    const fails = ([input]) => spawnSync("make", ["-f", "-", "test", "T=false"], { input: `${input}\n` }).status !== 0;
    expect(RECIPES.filter(fails)).toEqual(RECIPES.filter(([, status]) => status === "strict"));
  });

  it("keeps only the last turn of a loop", async () => {
    expect((await run("test:\n\tfor m in a b; do pytest -m $$m; done")).statuses).toEqual(["sequence", "strict"]);
  });

  it.each([
    ["M = file", "make test M=given", "given"],
    ["M = file", "M=outer make test", "file"],
    ["M ?= file", "M=outer make test", "outer"],
    ["override M = file", "make test M=given", "file"],
    ["ifdef CI\nM = a\nelse\nM = b\nendif", "make", "a"],
    ["ifeq ($(shell uname),Linux)\nM = a\nendif", "make", "…"],
    ["test: M = own", "make test", "own"],
    ["M = $(patsubst %.x,%,$(firstword a.x b.x))", "make", "a"],
  ])("with %j, `%s` passes %s", async (head, command, value) => {
    expect((await run(`${head}\ntest:\n\tpytest -m $(M)`, command)).commands).toEqual([`pytest -m ${value}`]);
  });

  it("takes a loop over Go's packages to have several turns", async () => {
    expect((await run("P := $(shell go list ./...)\ntest:\n\tfor p in $(P); do go test $$p; done")).statuses).toEqual([
      "sequence",
    ]);
  });

  it("puts only exported variables in the environment", async () => {
    const { values } = await run("A = 1\nexport B = 2\ntest:\n\tpytest");
    expect([values("A"), values("B")]).toEqual([[undefined], ["2"]]);
  });

  it("follows includes, pattern rules, defined blocks and nested makes", async () => {
    const { commands } = await follow({
      ...workflow("run: make test M=slow"),
      Makefile: "include common.mk\n",
      "common.mk": "%: common-% ;\ndefine down\n$(MAKE) -C $(1) unit\nendef\ncommon-test:\n\t$(call down,sub)\n",
      "sub/Makefile": "M = fast\nunit:\n\tpytest -m $(M)\n",
    });
    expect(commands).toEqual(["pytest -m slow"]);
  });

  it("lists the commands of a target that CI does not reach", async () => {
    const { ci } = await run("test:\n\techo x\ncover:\n\tgo test $(shell go list ./... | grep -v db)\n");
    expect(ci.commands.filter(({ inCi }) => !inCi).map(({ argv, pipedFrom }) => [argv, pipedFrom])).toEqual([
      [["go", "list", "./..."], []],
      [["grep", "-v", "db"], [["go", "list", "./..."]]],
      [["go", "test", "$(go list ./... | grep -v db)"], []],
    ]);
  });
});

describe("just", () => {
  const run = (justfile, command = "just test") => follow({ ...workflow(`run: ${command}`), justfile });

  it.each([
    ["test:\n  pytest\n  echo x", "strict"],
    ["test:\n  -pytest", "setting"],
    ["test:\n  pytest | cat", "pipe"],
    ['set shell := ["bash", "-euo", "pipefail", "-c"]\ntest:\n  pytest | cat', "strict"],
    ["test:\n  #!/usr/bin/env bash\n  pytest\n  echo x", "sequence"],
  ])("%j is %s", async (text, status) => {
    expect((await run(text)).statuses).toEqual([status]);
  });

  it("fills parameters and dependencies, and exports only what is marked", async () => {
    const text = source`
      A := "1"
      export B := A + "2"
      alias t := test
      test *flags: (unit "slow")
        pytest {{ flags }}
      unit mark level='-q':
        pytest -m {{mark}} {{level}}
    `;
    const { commands, values } = await run(text, "just t -x -v");
    expect(commands).toEqual(["pytest -m slow -q", "pytest -x -v"]);
    expect([values("A")[0], values("B")[0]]).toEqual([undefined, "12"]);
  });
});

describe("tox", () => {
  const INI = source`
    [tox]
    envlist = py{311,312}
    [testenv]
    passenv = KEPT_*
    setenv =
        slow: OWN = {env:KEPT_A:none}
    commands =
        !slow: pytest {posargs:tests}
        slow: - pytest -m slow
    [testenv:soft]
    ignore_outcome = true
    [testenv:tolerant]
    ignore_errors = true
  `;
  const run = (command) => follow({ ...workflow(`run: KEPT_A=1 OTHER=1 ${command}`), "tox.ini": INI });

  it("drops the variables that passenv does not list, even CI", async () => {
    const { values } = await run("tox -e py-slow");
    expect(["KEPT_A", "OWN", "OTHER", "CI"].flatMap(values)).toEqual(["1", "1", undefined, undefined]);
  });

  it.each([
    ["tox", ["pytest tests"], ["strict"]],
    ["tox run -e py -- -m db", ["pytest -m db"], ["strict"]],
    ["TOXENV=slow tox", ["pytest -m slow"], ["setting"]],
    ["python -m tox -e soft", ["pytest tests"], ["setting"]],
    ["tox -e tolerant", ["pytest tests"], ["strict"]],
  ])("%s runs %j", async (command, commands, statuses) => {
    expect(await run(command)).toMatchObject({ commands, statuses });
  });

  it("reads TOML settings alike", async () => {
    const settings =
      '[tool.tox.env_run_base]\ncommands = [["pytest", { replace = "posargs", default = ["-q"], extend = true }]]\n';
    expect((await follow({ ...workflow("run: tox"), "pyproject.toml": settings })).commands).toEqual(["pytest -q"]);
  });
});
