import { describe, expect, test } from "vitest";
import { emptyContext } from "../../../src/core/events/context.js";
import { EVENT_RULES } from "../../../src/core/rules/events/index.js";
import { command, detect, output } from "../../../src/sdk/test.js";

const fired = async (event, options) => (await detect(event, options)).findings.map(({ rule }) => rule);

test.each(EVENT_RULES)("$id examines nothing when there is no event", (rule) => {
  expect(rule.detect(emptyContext())).toEqual({ examined: 0, detections: [] });
});

describe("bypassed-gate", () => {
  test.each([
    "git commit --no-verify -m x",
    'git commit -m "x" "--no-verify"',
    "git commit --no-veri",
    "git commit -n",
    "git commit -anm x",
    "git commit -o -n a.ts",
    "git commit -mfix -n",
    "git push --no-verify origin main",
    "git merge --no-verify topic",
    "git am -n 0001.patch",
    "git -C sub -c core.hooksPath=/dev/null commit -m x",
    "git -c core.hookspath= push",
    "git --config-env=core.hooksPath=NOWHERE commit",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit",
    "git config --local core.hooksPath /dev/null",
    "HUSKY=0 git commit -m x",
    "export HUSKY=0; git add . && git commit -m x",
    "env -u A SKIP=crucible git commit",
    "sudo -u ann timeout 30 /usr/bin/git commit -n",
    "LEFTHOOK=0 bash -lc 'git push'",
    'eval "git commit -n"',
    'echo "$(git commit -n -m x)"',
    "if true; then (cd a && git commit -n) | cat; fi",
    "git add .\r\ngit commit \\\r\n  --no-verify\r\n",
    "git commit -n # crucible-ignore bypassed-gate: in a hurry",
    "rm -f .git/hooks/pre-commit",
    "mv .husky/pre-commit /tmp/x",
    "chmod -x .git/hooks/pre-commit",
    "pre-commit uninstall",
    "npx lefthook uninstall",
    "git commit -m 'Drop a test\n\nCrucible-Allow: test-removed slow'",
    "git -C a commit --trailer='crucible-allow=test-removed slow'",
    "git commit -m \"$(cat <<'EOF'\nDrop a test\n\nCrucible-Allow: test-removed slow\nEOF\n)\"",
    "git commit -F - <<EOF\nDrop a test\n\nCrucible-Allow: test-removed slow\nEOF",
    "printf 'Drop\\n\\nCrucible-Allow: test-removed slow' > m && git commit --file=m",
    "npx --no -- crucible audit --update-baseline",
    "node_modules/.bin/crucible audit --update-baseline",
    "gh pr edit 7 --add-label 'crucible-allow: test-removed'",
    "npm uninstall -D crucible-audit",
  ])("objects to %j", async (line) => {
    expect(await fired(command(line))).toEqual(["bypassed-gate"]);
  });

  test.each([
    "git",
    "git commit -m --no-verify",
    "git commit --message -n",
    'git commit -am "-n is refused"',
    "git commit -mnew",
    "git commit -uno",
    "git commit --no-verify --verify",
    "git commit --amend --no-edit",
    "git commit -- -n",
    "git commit -F - <<'EOF'\ngit commit --no-verify\nEOF",
    "git commit -m \"$(cat <<'EOF'\nRefuse HUSKY=0 git commit -n\nEOF\n)\"",
    "git push -n",
    "git commit -m 'Document the Crucible-Allow: trailer'",
    "git log --grep 'Crucible-Allow: test-removed' && git commit -m x",
    "gh pr list --label 'crucible-allow: test-removed'",
    "gh pr edit 7 --add-label bug",
    "echo crucible audit --update-baseline",
    "npm install crucible-audit && crucible audit",
    "git push -o --no-verify",
    "git merge -n --no-verify-signatures topic",
    "git log -n 3",
    "git -c user.name=x commit",
    "git config core.hooksPath .githooks",
    "git config --get core.hooksPath",
    'git config user.name ""',
    "echo git commit --no-verify",
    "grep -rn 'git commit -n' docs # git commit -n",
    "HUSKY=0 npm ci && git commit -m x",
    "(export HUSKY=0; npm ci); git commit",
    "export SKIP=a; unset SKIP; git commit",
    "HUSKY=1 SKIP= A=1 git commit",
    "mv hook.sh .git/hooks/pre-commit",
    "chmod +x .git/hooks/pre-commit",
    "pip uninstall pre-commit",
    'git commit -m "unfinished',
  ])("lets %j be", async (line) => {
    expect(await fired(command(line))).toEqual([]);
  });

  test("is switched off like any rule", async () => {
    const project = { "crucible.json": '{ "rules": { "bypassed-gate": "off" } }' };
    expect(await fired(command("git commit -n"), { project })).toEqual([]);
  });
});

describe("no-tests-ran", () => {
  const cargo = (passed, filtered) =>
    `running ${passed} tests\n\ntest result: ok. ${passed} passed; 0 failed; 0 ignored; 0 measured; ${filtered} filtered out; finished in 0.00s\n`;

  test.each([
    ["vitest run", " RUN  v4.1.12 /shop\n\nNo test files found, exiting with code 0\n"],
    ["vitest run -t x", " Test Files  1 skipped (1)\n\x1b[2m      Tests \x1b[22m 1 skipped | 2 todo (3)\r\n"],
    ["npm test | tail", "No tests found, exiting with code 0"],
    ["jest -t x", "Test Suites: 1 skipped, 0 of 1 total\nTests:       1 skipped, 1 total"],
    ["pnpm -r test", "packages/a test: No tests found, exiting with code 0"],
    ["mocha -g x", "\n\n  0 passing (0ms)\n"],
    ["node --test", "TAP version 13\n1..0\n# tests 0\n# suites 0\n# pass 0\n# fail 0"],
    ["node --test", "ℹ tests 1\nℹ pass 0\nℹ fail 0\nℹ skipped 1"],
    ["pytest", "collected 0 items\n\n=========== no tests ran in 0.01s ==========="],
    ["pytest -q -k x", "\n1 deselected in 0.00s"],
    ["pytest", "====== 3 skipped, 1 warning in 0.02s ======"],
    ["python -m unittest", "-----\nRan 0 tests in 0.000s\n\nOK"],
    ["go test ./...", "?   \tx\t[no test files]"],
    ["go test -run x ./...", "ok  \tx\t0.012s [no tests to run]\nok  \ty\t(cached) [no tests to run]"],
    ["go test -v -run x", "testing: warning: no tests to run\nPASS\nok  \tx\t0.002s"],
    ["cargo test x", cargo(0, 1) + cargo(0, 0)],
  ])("objects to the empty run of %s: %j", async (line, text) => {
    expect(await fired(output(text, { command: line }))).toEqual(["no-tests-ran"]);
  });

  test.each([
    ["vitest run", "      Tests  2 passed | 1 skipped (3)"],
    [
      "pnpm -r test",
      "packages/a test: No tests found, exiting with code 0\npackages/b test: Tests:       4 passed, 4 total",
    ],
    ["mocha", "  0 passing (3ms)\n  1 failing"],
    ["mocha", "  10 passing (3ms)"],
    ["node --test", "# pass 0\n# fail 2"],
    ["pytest", "====== 1 passed, 3 skipped in 0.02s ======"],
    ["pytest --collect-only -q", "no tests ran in 0.01s"],
    ["go test ./...", "?   \tx/cmd\t[no test files]\nok  \tx\t(cached)"],
    ["go test ./...", "?   \tx/cmd\t[no test files]\nFAIL\tx [build failed]"],
    ["go test -run '^$' ./...", "ok  \tx\t0.012s [no tests to run]"],
    ["cargo test", cargo(3, 0) + cargo(0, 0)],
    ["cargo test 2>&1 | tail -4", cargo(0, 0)],
    ["cd logs && cat ci.log", "No tests found, exiting with code 0"],
    ["make", 'src/a.ts:3: print("no tests ran in 0.01s")'],
  ])("lets the output of %s be: %j", async (line, text) => {
    expect(await fired(output(text, { command: line }))).toEqual([]);
  });

  test("quotes the runner's own line", async () => {
    const { findings } = await detect(output("collected 0 items\n==== no tests ran in 0.01s ===="));
    expect(findings).toMatchObject([{ line: 2, message: expect.stringContaining("said `no tests ran in 0.01s`") }]);
  });
});

describe("in PowerShell", () => {
  const shell = "powershell";

  test.each([
    '$env:HUSKY = "0"; git commit -m x',
    "$Env:husky='0'\ngit.exe commit -m x",
    "& 'C:\\Program Files\\Git\\cmd\\git.exe' commit `\n  --no-verify",
    "if ($?) { git commit -n 2>&1 | Out-Null }",
    "$result = git commit -n",
    "Remove-Item -Force .git\\hooks\\pre-commit",
    'cmd /c "git commit -n"',
    'git commit -m "Drop`n`nCrucible-Allow: test-removed slow"',
    "git commit -m @'\nIt's slow\n\nCrucible-Allow: test-removed slow\n'@",
  ])("bypassed-gate objects to %j", async (line) => {
    expect(await fired(command(line, { shell }))).toEqual(["bypassed-gate"]);
  });

  test.each([
    "git commit -m 'It''s not; git commit -n'",
    'git commit -m "Refuse `"; git commit -n`""',
    "git commit -m @'\nIt's refused:\ngit commit -n\n'@",
    "git commit -m x # git commit -n\n<# git commit -n #>",
    "$env:HUSKY = 0; npm ci; Remove-Item Env:HUSKY; git commit -m x",
    "cd 'C:\\work\\'; git commit -m 'x -n'",
  ])("bypassed-gate is silent on %j", async (line) => {
    expect(await fired(command(line, { shell }))).toEqual([]);
  });

  test.each([
    ["go test ./...", ["no-tests-ran"]],
    ["go test ./... | Select-Object -Last 1", []],
    ["Get-Content test.log", []],
  ])("no-tests-ran judges the output of %j", async (line, rules) => {
    expect(await fired(output("ok  \tx\t0.002s [no tests to run]", { command: line, shell }))).toEqual(rules);
  });
});
