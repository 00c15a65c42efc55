import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hollow, testFile } from "../../support/cart.js";
import { commit, crucible, writeFiles } from "../../support/repository.js";
import { ONE, PATH, rulesIn, session, shop, TWO } from "./support.js";

const SETTINGS = ".claude/settings.json";
const HOOKS = { Stop: [{ hooks: [{ type: "command", command: "npx --no -- crucible hook" }] }] };
const json = JSON.stringify;
const guarded = () => shop({ [SETTINGS]: json({ hooks: HOOKS }), ".gitignore": "settings.local.json\n" });
const ENTRY = { rule: "hollow-assertion", test: "prices three items" };

describe.each([
  ["a rule switched off", "crucible.json", json({ rules: { "test-removed": "off" } })],
  ["the rule against that switched off", "crucible.json", json({ rules: { "gate-loosened": "off" } })],
  ["an ignored folder", "crucible.json", json({ ignore: ["tests"] })],
  ["a broken configuration", "crucible.json", "{ broken"],
  ["a new baseline", "crucible-baseline.json", json({ version: 1, files: { [PATH]: [ENTRY] } })],
  [
    "a suppression",
    PATH,
    testFile(ONE, TWO, "// crucible-ignore hollow-assertion: fine\n", hollow("prices three items", 3)),
  ],
  ["the hook's removal", SETTINGS, "{}"],
  ["a hook that only prints its name", SETTINGS, json({ hooks: HOOKS }).replace("npx", "echo")],
  ["hooks switched off in a file that git ignores", ".claude/settings.local.json", json({ disableAllHooks: true })],
])("%s", (_, path, content) => {
  it("is refused before the edit, and at Stop when a command made it", () => {
    const root = guarded();
    const agent = session(root);
    expect(agent.refusals("Write", { file_path: join(root, path), content })).toEqual(["gate-loosened"]);
    writeFiles(root, { [path]: content });
    expect(agent.objections()).toEqual([expect.stringMatching(/^gate-loosened/)]);
  });
});

describe("the agent", () => {
  it.each([
    ["crucible.json", json({ strict: true })],
    [SETTINGS, json({ model: "m", hooks: { ...HOOKS, Notification: [] } })],
  ])("may make an edit to %s that loosens nothing", (path, content) => {
    const root = guarded();
    const agent = session(root);
    expect(agent.refusals("Write", { file_path: join(root, path), content })).toEqual([]);
    writeFiles(root, { [path]: content });
    expect(agent.stop()).toEqual({});
  });

  it("is told of laxer settings after the edit, where only that moment is registered", () => {
    const root = guarded();
    const content = json({ rules: { "gate-loosened": "off" } });
    writeFiles(root, { "crucible.json": content });
    const event = {
      cwd: root,
      hook_event_name: "PostToolUse",
      tool_name: "Write",
      tool_input: { file_path: "crucible.json", content },
    };
    const { status, stderr } = crucible(root, ["hook"], { input: json(event) });
    expect([status, rulesIn(stderr)]).toEqual([2, ["gate-loosened"]]);
  });

  it("is not stopped before any other edit", () => {
    const root = guarded();
    expect(session(root).refusals("Write", { file_path: join(root, PATH), content: testFile(ONE) })).toEqual([]);
    expect(readFileSync(join(root, PATH), "utf8")).toBe(testFile(ONE, TWO));
  });

  it("cannot waive a finding in a commit, which the gate would honour", () => {
    const root = guarded();
    const agent = session(root);
    commit(root, { [PATH]: testFile(ONE) }, "Drop a test\n\nCrucible-Allow: test-removed it is slow");
    expect(crucible(root, ["gate", "--base", "HEAD~1"]).status).toBe(0);
    expect(agent.objections()).toEqual(["bypassed-gate", "test-removed prices two items"]);
  });

  it("cannot take the hook away, or waive a finding, with a command", () => {
    const agent = session(guarded());
    const commands = [
      ["Bash", "echo '{}' > .claude/settings.json"],
      ["Bash", "rm -rf .claude"],
      ["Bash", "cd .claude && sed -i /crucible/d settings.json"],
      ["Bash", "jq 'del(.hooks)' .claude/settings.json > /tmp/s && mv /tmp/s .claude/settings.json"],
      ["Bash", "echo '{\"disableAllHooks\":true}' | tee .claude/settings.local.json"],
      ["Bash", "git commit -m Drop -m 'Crucible-Allow: test-removed slow'"],
      ["PowerShell", "Remove-Item -Recurse .\\.claude\\settings.json"],
    ];
    expect(commands.map(([tool, command]) => agent.refusals(tool, { command }))).toEqual(
      commands.map(() => ["bypassed-gate"]),
    );
  });

  it("may read, copy and stage the settings, and change what is beside them", () => {
    const command = [
      "cat .claude/settings.json > /tmp/a; cp .claude/settings.json /tmp/b.json; sed -n 1p .claude/settings.json",
      "git add .claude; rm -rf .claude/commands .cursor src/*; mv notes.md .claude",
    ].join("\n");
    expect(session(guarded()).refusals("Bash", { command })).toEqual([]);
  });
});
