import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { UNRESOLVED } from "../../../src/core/model/ci.js";
import { hasTool } from "../../support/toolchains.js";
import { follow, script, WORKFLOW, workflow } from "./support.js";

/** Under `bash -e`, with `pytest` failing the first time that it runs. */
const SCRIPTS = [
  ["pytest", "strict"],
  ["pytest; echo x", "strict"],
  ["pytest || true", "handler"],
  ["pytest || echo x", "handler"],
  ["pytest || exit 0", "handler"],
  ["pytest || exit 1", "strict"],
  ["pytest || exit", "strict"],
  ["pytest || { echo x; exit 1; }", "strict"],
  ["pytest || (echo x; false)", "strict"],
  ["pytest || (echo x && exit 1)", "strict"],
  ["pytest || [ $? -eq 5 ]", "strict"],
  ["pytest || true; rc=$?; exit $rc", "handler"],
  ["pytest || true\n[ -d / ] || exit 1", "handler"],
  ["die() { exit 1; }\npytest || die", "strict"],
  ["pytest && echo ok", "strict"],
  ["pytest && echo ok\necho next", "sequence"],
  ["pytest && echo ok || echo bad", "handler"],
  ["pytest && exit 0\nexit 1", "strict"],
  ["set +e\npytest", "strict"],
  ["set +e\npytest\necho x", "sequence"],
  ["set +e\npytest\nexit 0", "sequence"],
  ["set +e\npytest\necho $?", "sequence"],
  ["set +e\npytest\nrc=$?\necho x\nexit $rc", "strict"],
  ["set +e\npytest\nrc=$?\n[[ $rc -eq 0 ]]", "strict"],
  ["set +e\npytest\nrc=$?\n[ $rc -eq 0 ] && echo ok", "strict"],
  ["set +e\npytest\nif [ $? -ne 0 ]; then exit 1; fi", "strict"],
  ["set +e\nfor p in a b; do pytest; echo $p; done", "sequence"],
  ["failed=0\npytest || failed=1\nif [ $failed = 1 ]; then exit 1; fi", "strict"],
  ["n=0\npytest || n=$((n + 1))\n(( n == 0 ))", "strict"],
  ["if ! pytest; then echo x; fi", "handler"],
  ["if pytest; then echo x; else exit 1; fi", "strict"],
  ["if pytest; then exit 0; fi\nexit 1", "strict"],
  ["pytest &\nwait", "background"],
  ["pytest &\npid=$!\nwait $pid", "strict"],
  ['echo "$(pytest)"', "substitution"],
  ["export o=$(pytest)", "substitution"],
  ["o=$(pytest)", "strict"],
  ["pytest | cat", "pipe"],
  ["pytest 2>&1 | tee /dev/null; exit $?", "pipe"],
  ["set -o pipefail\npytest | cat", "strict"],
  ["pytest | cat\nexit ${PIPESTATUS[0]}", "strict"],
  ["pytest | grep -q passed", "strict"],
  ["f() { pytest; echo x; }\nf", "strict"],
  ["f() { pytest; echo x; }\nf || exit 1", "sequence"],
  ["f() { pytest || return 1; echo x; }\nf", "strict"],
  ["(cd . && pytest)\necho x", "strict"],
  ["set +e\nif [ -d / ]; then set -e; else set +e; fi\npytest\necho x", "strict"],
  ["eval 'pytest || true'", "handler"],
];

describe("whether a failure ends the step", () => {
  it.each(SCRIPTS)("%j is %s", async (text, status) => {
    expect((await follow(workflow(script(text)))).statuses).toEqual([status]);
  });

  it.runIf(hasTool("bash", "--version"))("agrees with bash on every script", () => {
    const fails = ([text]) => spawnSync("bash", ["-ec", `pytest() { return 1; }\n${text}`]).status !== 0;
    expect(SCRIPTS.filter(fails)).toEqual(SCRIPTS.filter(([, status]) => status === "strict"));
  });

  it("points at the line that loses the status", async () => {
    const { places } = await follow(workflow(script("echo start\npytest \\\n  -q || true")));
    expect(places).toEqual([`${WORKFLOW}:10`]);
  });

  it.each([
    ["pytest | tee out.log\nif grep -q FAILED out.log; then exit 1; fi", "strict"],
    ["pytest | tee out.log\ntail out.log", "pipe"],
    ["pytest --junitxml=result.xml || true\njudge result.xml", "strict"],
    ["go test -json ./... | tee out.log | gotestfmt", "strict"],
    ["go test -json ./... > out.json || true\ncat out.json | tparse", "strict"],
    ["go test -json ./... | gotestfmt", "strict"],
    ["go test -v ./... | go-junit-report -set-exit-code", "strict"],
    ["go test -v ./... | go-junit-report", "pipe"],
    ["pytest || ./explain.sh", "strict"],
  ])("lets a later reader of the output decide: %j is %s", async (text, status) => {
    expect((await follow(workflow(script(text)))).statuses).toEqual([status]);
  });
});

describe("words and variables", () => {
  it.each([
    ['A="-m slow"\npytest $A', ["pytest -m slow"]],
    ['pytest -m "${MARK:-not slow}"', ["pytest -m 'not slow'"]],
    ['args=(-q -x)\nargs+=(-v)\npytest "${args[@]}"', ["pytest -q -x -v"]],
    ["for m in a b; do pytest -m $m; done", ["pytest -m a", "pytest -m b"]],
    ['f() { pytest "$@"; }\nf -m a', ["pytest -m a"]],
    ["case unit in lint) pytest -m a;; u*) pytest -m b;; *) pytest -m c;; esac", ["pytest -m b"]],
    ['if [ -n "$UNSET" ]; then pytest -m a; else pytest -m b; fi', ["pytest -m b"]],
    ["if [ -f x ]; then M=a; else M=b; fi\npytest -m $M", ["pytest -m …"]],
    ["if [ -d venv ]; then P=venv/bin/; fi\n${P}pytest", ["…pytest"]],
    ["exit 0\npytest", []],
    ["# pytest\necho pytest", []],
  ])("%j runs %j", async (text, commands) => {
    expect((await follow(workflow(script(text)))).commands).toEqual(commands);
  });

  it.each([
    ["A=1 pytest", "1"],
    ["A=1\npytest", undefined],
    ["A=1\nexport A\npytest", "1"],
    ["set -a\nA=1\npytest", "1"],
    ["export A=1\nunset A\npytest", undefined],
    ["(export A=1)\npytest", undefined],
    ["if [ -f x ]; then export A=1; fi\npytest", UNRESOLVED],
    ["env A=1 timeout 5m xvfb-run -a uv run --with x coverage run -m pytest", "1"],
  ])("%j gives the runner A = %j", async (text, value) => {
    expect((await follow(workflow(script(text)))).values("A")).toEqual([value]);
  });
});

describe("script files", () => {
  const file = (text) => ({ ...workflow("run: ./scripts/test.sh slow"), "scripts/test.sh": text });

  it("gives a script its own options, from its first line or `set`", async () => {
    expect((await follow(file("#!/bin/bash\npytest\necho done\n"))).places).toEqual(["scripts/test.sh:2"]);
    expect((await follow(file("#!/bin/bash -e\npytest\necho done\n"))).statuses).toEqual(["strict"]);
    expect((await follow(file("#!/usr/bin/env bash\nset -euo pipefail\npytest | cat\n"))).statuses).toEqual(["strict"]);
  });

  it("follows arguments, and a sourced file that is found from the script's own place", async () => {
    const { commands, values } = await follow({
      ...file('. "$(dirname "$0")/env.sh"\npytest -m "$1"\n'),
      "scripts/env.sh": "export A=1\n",
    });
    expect([commands, values("A")]).toEqual([["pytest -m slow"], ["1"]]);
  });

  it("still follows the other manual scripts after one that is too vast", async () => {
    const { ci } = await follow({ "a.sh": "f() { f; f; f; }\nf\npytest\n", "b.sh": "pytest -m slow\n" });
    expect(ci.runs.filter(({ origin }) => origin === "manual").map(({ command }) => command)).toEqual([
      "pytest -m slow",
    ]);
  });

  it("ends on a script that calls itself", async () => {
    expect((await follow(file("pytest\n./scripts/test.sh\n"))).commands).toEqual(["pytest"]);
  });

  it("gives up on a script that grows without bound, and says so", async () => {
    const { ci } = await follow(file("f() { f; f; }\nf\n"));
    expect(ci.unknown[0].reason).toBe(
      "CI may run tests through scripts that are too long or too deeply nested to follow",
    );
  });
});
