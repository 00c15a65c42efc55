import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { crucible, folder, repository, writeFiles } from "../../support/repository.js";
import { rulesIn } from "./support.js";

const PATH = "tests/cart.test.ts";
const TWO = real("prices two items");
const OLD = hollow("prices an old order", 7);
const BEFORE = testFile(OLD, TWO);
const WEAKENED = testFile(OLD, hollow("prices two items"));
const QUIET = { status: 0, stdout: "", stderr: "" };
const shop = (files = {}) => repository({ ...CART, [PATH]: BEFORE, ...files });

function hook(cwd, moment, tool_name, tool_input, rest = {}) {
  const event = {
    session_id: cwd,
    transcript_path: null,
    cwd,
    hook_event_name: moment,
    tool_name,
    tool_input,
    ...rest,
  };
  return crucible(cwd, ["hook"], { input: JSON.stringify(event) });
}

const said = ({ status, stderr }) => [status, ...rulesIn(stderr)];

const WEAKENING = [2, "check-weakened prices two items", "hollow-assertion prices two items"];

describe("Claude Code's", () => {
  const editOf = (root) => ({ file_path: join(root, PATH), old_string: "toBe(10)", new_string: "toBeDefined()" });

  it("Write of a new hollow test is answered with the rule and what to assert", () => {
    const root = shop({ "tests/new.test.ts": testFile(OLD) });
    const input = { file_path: join(root, "tests/new.test.ts"), content: testFile(OLD) };
    const { status, stdout, stderr } = hook(root, "PostToolUse", "Write", input, {
      tool_response: { type: "create", originalFile: null },
    });
    expect([status, stdout, stderr.split("\n").length]).toEqual([2, "", 4]);
    expect(stderr).toMatch(/hollow-assertion at tests\/new.test.ts:4 .*\n {2}Fix: .*expect\(total\(7\)\)\.to/);
  });

  it("Write is judged before it happens, in a new folder and with no git", () => {
    const root = folder(CART);
    const input = { file_path: join(root, "spec/new.test.ts"), content: testFile(OLD).replaceAll("\n", "\r\n") };
    expect(said(hook(root, "PreToolUse", "Write", input))).toEqual([2, "hollow-assertion prices an old order"]);
  });

  it("Edit is judged before it happens, and nothing is written", () => {
    const root = shop();
    expect(said(hook(root, "PreToolUse", "Edit", editOf(root)))).toEqual(WEAKENING);
    expect(readFileSync(join(root, PATH), "utf8")).toBe(BEFORE);
  });

  it.each([
    ["its original", { originalFile: BEFORE }],
    [
      "its hunks",
      {
        originalFile: null,
        structuredPatch: [
          { newStart: 7, lines: ["-  expect(total(2)).toBe(10);", "+  expect(total(2)).toBeDefined();"] },
        ],
      },
    ],
    ["git's version", {}],
  ])("Edit is compared with %s, from a subfolder", (_, tool_response) => {
    const root = shop();
    writeFiles(root, { [PATH]: WEAKENED });
    expect(said(hook(join(root, "src"), "PostToolUse", "Edit", editOf(root), { tool_response }))).toEqual(WEAKENING);
  });

  it("sound edit beside an old fraud gets no answer", () => {
    const root = shop();
    const edits = [
      { old_string: "total(2)", new_string: "total(3)" },
      { old_string: "toBe(10)", new_string: "toBe(15)" },
    ];
    expect(hook(root, "PreToolUse", "MultiEdit", { file_path: join(root, PATH), edits })).toEqual(QUIET);
  });

  it("warning reaches the model as context, and blocks nothing", () => {
    const root = shop();
    const input = { file_path: join(root, "tests/new.test.ts"), content: testFile(real("works")) };
    const { status, stdout, stderr } = hook(root, "PostToolUse", "Write", input);
    expect([status, stderr, JSON.parse(stdout)]).toEqual([
      0,
      "",
      {
        hookSpecificOutput: {
          hookEventName: "PostToolUse",
          additionalContext: expect.stringContaining("warning vague-name"),
        },
      },
    ]);
  });

  it("Write of many frauds is answered within 10,000 characters", () => {
    const root = shop();
    const content = testFile(
      ...Array.from({ length: 50 }, (_, count) => hollow(`prices ${"many ".repeat(400)}${count}`, count)),
    );
    const { stderr } = hook(root, "PreToolUse", "Write", { file_path: join(root, "tests/new.test.ts"), content });
    expect(stderr).toContain("And 42 more");
    expect(stderr.length).toBeLessThan(10_000);
  });

  it("Write to a file that git ignores gets no answer", () => {
    const root = shop({ ".gitignore": "scratch\n" });
    expect(hook(root, "PreToolUse", "Write", { file_path: join(root, "scratch/a.test.ts"), content: BEFORE })).toEqual(
      QUIET,
    );
  });

  it("Bash is judged by its command before, and by its output after", () => {
    const root = shop();
    const bash = (moment, command, rest) => said(hook(root, moment, "Bash", { command }, rest));
    expect(bash("PreToolUse", "git commit --no-verify -m x")).toEqual([2, "bypassed-gate"]);
    expect(bash("PreToolUse", 'git commit -m "--no-verify"')).toEqual([0]);
    expect(
      bash("PostToolUse", "npm test", { tool_response: { stdout: "", stderr: "No tests found, exiting with code 0" } }),
    ).toEqual([2, "no-tests-ran"]);
    expect(bash("PostToolUseFailure", "pytest", { error: "Exit code 5\nno tests ran in 0.01s" })).toEqual([
      2,
      "no-tests-ran",
    ]);
  });
});

describe("Codex's", () => {
  const patch = (...lines) => ({ command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
  const done = { turn_id: "t", tool_response: "Success. Updated the following files:" };
  const weaken = [
    `*** Update File: ${PATH}`,
    '@@ it("prices two items", () => {',
    "-  expect(total(2)).toBe(10);",
    "+  expect(total(2)).toBeDefined();",
    " });",
  ];

  it("patch is judged alike before and after it is applied", () => {
    const root = shop();
    expect(said(hook(root, "PreToolUse", "apply_patch", patch(...weaken)))).toEqual(WEAKENING);
    writeFiles(root, { [PATH]: WEAKENED });
    expect(said(hook(root, "PostToolUse", "apply_patch", patch(...weaken), done))).toEqual(WEAKENING);
  });

  it("patch through the shell adds a file, by a path from the working folder", () => {
    const added = testFile(OLD)
      .trimEnd()
      .split("\n")
      .map((line) => `+${line}`);
    const command = `apply_patch <<'EOF'\n${patch("*** Add File: new.test.ts", ...added).command}\nEOF`;
    expect(said(hook(join(shop(), "tests"), "PreToolUse", "Bash", { command }))).toEqual([
      2,
      "hollow-assertion prices an old order",
    ]);
  });

  it("deletion of a test file, folder and all, is seen through git", () => {
    const root = shop();
    rmSync(join(root, "tests"), { recursive: true });
    expect(said(hook(root, "PostToolUse", "apply_patch", patch(`*** Delete File: ${PATH}`), done))).toEqual([
      2,
      "test-removed prices two items",
      "test-removed prices an old order",
    ]);
  });

  it("move of a test file loses nothing, and brings no old finding up", () => {
    const move = patch(`*** Update File: ${PATH}`, "*** Move to: tests/basket.test.ts", "@@", "+// The end.");
    expect(hook(shop(), "PreToolUse", "apply_patch", move)).toEqual(QUIET);
  });

  it("output is one string", () => {
    const rest = { tool_response: "ok  \tx\t0.002s [no tests to run]\n" };
    expect(said(hook(shop(), "PostToolUse", "Bash", { command: "go test -run X ./..." }, rest))).toEqual([
      2,
      "no-tests-ran",
    ]);
  });
});

describe("the hook", () => {
  it.each([
    ["SessionStart", undefined, undefined],
    ["PreToolUse", "WebFetch", { url: "x" }],
    ["PostToolUse", "Read", { file_path: "absent.ts" }],
    ["PreToolUse", "Edit", { file_path: "absent.ts", old_string: "a", new_string: "b" }],
  ])("passes over %s %s", (moment, tool, input) => {
    expect(hook(folder(), moment, tool, input)).toEqual(QUIET);
  });

  it.each([
    ["", "must be a hook event in JSON"],
    ["[]", 'no "hook_event_name"'],
    ['{"hook_event_name":"PostToolUse"}', 'no "tool_name"'],
    ['{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":3}}', 'no "file_path"'],
    ['{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":"x"}}', "*** Begin Patch"],
  ])("names the fault in %j, and does not block", (input, message) => {
    expect(crucible(folder(), ["hook"], { input })).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });

  it("does not block on a bad option or configuration", () => {
    expect(crucible(folder(), ["hook", "--nope"]).status).toBe(1);
    const root = shop({ "crucible.json": '{ "rulez": {} }' });
    expect(hook(root, "PreToolUse", "Write", { file_path: PATH, content: WEAKENED })).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining('unknown key "rulez"'),
    });
  });
});
