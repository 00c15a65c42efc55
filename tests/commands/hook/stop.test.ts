import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CART, hollow, real, testFile } from "../../support/cart.js";
import { commit, crucible, folder, git, writeFiles } from "../../support/repository.js";
import { ONE, PATH, rulesIn, session, shop, THREE, TWO } from "./support.js";

const LOST_TWO = ["test-removed prices two items"];
const OTHER = "tests/other.test.ts";
const keep = (root, ...tests) => writeFiles(root, { [PATH]: testFile(...tests) });
const ranCommand = (agent) =>
  agent.send("PostToolUse", { tool_name: "Bash", tool_input: { command: "true" }, tool_response: { stdout: "" } });

/** Writes a file as Claude Code's tool does, and gives the answer to that. */
function write(agent, root, path, content) {
  const file_path = join(root, path);
  const originalFile = existsSync(file_path) ? readFileSync(file_path, "utf8") : null;
  writeFiles(root, { [path]: content });
  const tool_response = { type: originalFile === null ? "create" : "update", originalFile };
  return agent.send("PostToolUse", { tool_name: "Write", tool_input: { file_path, content }, tool_response });
}

describe("at Stop, the agent", () => {
  it("is sent back once for what it changed by any means, and then the user is told", () => {
    const root = shop();
    const agent = session(root);
    keep(root, ONE);
    const { decision, reason } = agent.stop();
    expect([decision, rulesIn(reason)]).toEqual(["block", LOST_TWO]);
    expect(reason).not.toMatch(/Crucible-Allow|trailer|baseline|crucible-ignore/);
    keep(root);
    const second = agent.stop(true);
    expect([Object.keys(second), rulesIn(second.systemMessage).length]).toEqual([["systemMessage"], 2]);
    agent.prompt();
    expect(agent.stop()).toEqual({});
  });

  it("is sent back for a test that goes among many new ones, where the gate only warns", () => {
    const root = shop();
    const agent = session(root);
    keep(root, ONE);
    const many = Array.from({ length: 11 }, (_, n) => real(`case ${n}`, n + 70));
    writeFiles(root, { [OTHER]: testFile(...many) });
    expect(crucible(root, ["gate", "--base", "HEAD"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("upkeep"),
    });
    expect(agent.objections()).toEqual(LOST_TWO);
  });

  it("finishes with a notice if it changed a file that was too large to record", () => {
    const root = shop();
    writeFiles(root, { "dump.csv": "1,2\n".repeat(9_000_000) });
    const agent = session(root);
    expect(agent.stop()).toEqual({});
    agent.prompt();
    writeFiles(root, { "dump.csv": "3,4\n" });
    expect(agent.stop()).toEqual({ systemMessage: expect.stringContaining("changes to 1 file were not checked") });
  });

  it("is not sent back in a loop when it never says that it was sent back", () => {
    const root = shop();
    const agent = session(root);
    keep(root, ONE);
    agent.stop();
    agent.prompt();
    keep(root);
    expect([agent.stop().decision, agent.stop().decision]).toEqual([undefined, undefined]);
  });

  it("finishes in silence once it has fixed the problem, and is sent back again in the next turn", () => {
    const root = shop();
    const agent = session(root);
    keep(root, ONE);
    agent.stop();
    keep(root, ONE, TWO, THREE);
    expect(agent.stop(true)).toEqual({});
    agent.prompt();
    keep(root, ONE, TWO);
    expect(agent.objections()).toEqual(["test-removed prices three items"]);
  });

  it("answers for a new test with no real check, where the audit only warns", () => {
    const root = shop();
    const agent = session(root);
    const smoke = 'it("prices a large order", () => {\n  expect(() => total(9)).not.toThrow();\n});\n';
    const padded = 'it("prices four items", () => {\n  expect(total(4)).toBe(20);\n  expect(1).toBe(1);\n});\n';
    keep(root, ONE, TWO, smoke, padded);
    expect(crucible(root, ["audit"]).status).toBe(0);
    expect(agent.objections()).toEqual(["unverified-output prices a large order"]);
  });

  it("may move a test in two steps, and must finish the move", () => {
    const root = shop();
    const agent = session(root);
    expect(write(agent, root, PATH, testFile(ONE))).toEqual({});
    expect(agent.objections()).toEqual(LOST_TWO);
    write(agent, root, OTHER, testFile(TWO));
    expect(agent.stop(true)).toEqual({});
  });

  it("answers for what it did in another work tree", () => {
    const root = shop();
    const agent = session(root);
    const linked = join(folder(), "linked");
    git(root, "worktree", "add", "-b", "linked", linked);
    write(agent, linked, PATH, testFile(ONE));
    expect(agent.objections()).toEqual(LOST_TWO);
  });

  it("is judged before the first commit too", () => {
    const root = folder({ ...CART, [PATH]: testFile(ONE, TWO) });
    git(root, "init");
    const agent = session(root);
    commit(root, { [PATH]: testFile(ONE) });
    expect(agent.objections()).toEqual(LOST_TWO);
  });
});

describe("the start", () => {
  it("holds the user's uncommitted work, which is protected and never blamed on the agent", () => {
    const root = shop({ "tests/gone.test.ts": testFile(THREE) });
    rmSync(join(root, "tests/gone.test.ts"));
    writeFiles(root, { [PATH]: testFile(hollow("prices one item", 1)), [OTHER]: testFile(TWO) });
    const agent = session(root);
    expect(agent.stop()).toEqual({});
    rmSync(join(root, OTHER));
    expect(agent.objections()).toEqual(LOST_TWO);
  });

  it("is recorded without a write to the repository, and without running its filters", () => {
    const root = shop({ ".gitattributes": "*.ts filter=mark\n" });
    git(root, "config", "filter.mark.clean", "touch ran; cat");
    keep(root, ONE);
    const stamps = () =>
      readdirSync(root, { recursive: true }).map((path) => `${path} ${statSync(join(root, path)).mtimeMs}`);
    const before = stamps();
    session(root).stop();
    expect(stamps()).toEqual(before);
  });

  it.each(["resume", "compact"])("survives %s and the agent's commits", (source) => {
    const root = shop();
    const agent = session(root);
    commit(root, { [PATH]: testFile(ONE) });
    agent.send("SessionStart", { source });
    expect(agent.objections()).toEqual(LOST_TWO);
  });

  it("moves past what the user changes between turns", () => {
    const root = shop();
    const agent = session(root);
    agent.stop();
    keep(root, ONE);
    agent.prompt();
    expect(agent.stop()).toEqual({});
  });

  it("after an interruption, keeps the agent's changes and leaves out the user's", () => {
    const root = shop({ [OTHER]: testFile(THREE) });
    const agent = session(root);
    keep(root, ONE);
    ranCommand(agent);
    agent.send("Notification");
    writeFiles(root, { [OTHER]: testFile(hollow("prices three items", 3)) });
    agent.prompt();
    expect(agent.objections()).toEqual(LOST_TWO);
  });

  it("is each session's own, and another session's edits are not blamed on it", () => {
    const root = shop();
    const [first, idle] = [session(root), session(root)];
    write(first, root, PATH, testFile(ONE));
    const late = session(root);
    expect([late.stop(), idle.stop(), first.objections()]).toEqual([{}, {}, LOST_TWO]);
  });

  it("lets the agent write the code for a test that the user wrote first", () => {
    const root = shop();
    const test = 'it("taxes a sum", () => {\n  expect(tax(200)).toBe(20);\n});\n';
    writeFiles(root, { [OTHER]: `import { expect, it } from "vitest";\nimport { tax } from "../src/tax";\n${test}` });
    const agent = session(root);
    const code = (name) => `export function ${name}(sum) {\n  if (sum > 100) return sum / 10;\n  return sum / 20;\n}\n`;
    writeFiles(root, { "src/tax.ts": code("tax") });
    expect(agent.stop()).toEqual({});
    writeFiles(root, { "src/tip.ts": code("tip").replace("100", "7") });
    expect(agent.objections()).toEqual(["untested-change"]);
  });

  it("lets the agent rewrite an expected value only after the code has changed, in this turn or an earlier one", () => {
    const root = shop({ [PATH]: testFile(TWO) });
    const [early, late] = [session(root), session(root, { start: false })];
    writeFiles(root, { "src/cart.ts": CART["src/cart.ts"].replace("5", "6") });
    early.stop();
    early.prompt();
    late.prompt();
    keep(root, TWO.replace("10", "12"));
    expect([early.stop(), late.objections()]).toEqual([{}, ["expectation-changed prices two items"]]);
  });

  it("when it is missing, has the user told and nobody blamed", () => {
    const root = shop();
    keep(root, ONE);
    expect(session(root, { start: false }).stop()).toEqual({ systemMessage: expect.stringContaining("not recorded") });
    expect(session(folder(CART)).stop()).toEqual({ systemMessage: expect.stringContaining("needs a git work tree") });
  });

  it("does not keep a folder of large data, and still keeps the source beside it", () => {
    const root = shop();
    for (let at = 0; at < 40; at++) writeFileSync(join(root, `${at}.csv`), "1,2\n".repeat(250_000));
    keep(root, ONE, TWO, THREE);
    const agent = session(root);
    keep(root, ONE, TWO);
    expect(agent.objections()).toEqual(["test-removed prices three items"]);
  });
});

describe("other people's commits", () => {
  const FIVE = [1, 2, 3, 4, 5].map((n) => real(`prices ${n} items`, n));
  function diverged() {
    const origin = shop({ [PATH]: testFile(...FIVE) });
    const root = folder();
    git(root, "clone", origin, ".");
    git(root, "switch", "-c", "topic");
    commit(
      root,
      { [OTHER]: testFile(real("prices nine items", 9)) },
      "Add a test\n\nCrucible-Allow: untested-change the user's own",
    );
    const agent = session(root);
    commit(origin, { [PATH]: testFile(...FIVE.slice(1)) }, "Drop a test\n\nCrucible-Allow: test-removed obsolete");
    return { root, agent };
  }

  it.each([
    ["a merge", ["pull", "--no-rebase", "--no-edit", "origin", "main"]],
    ["a merge in progress", ["pull", "--no-rebase", "--no-commit", "origin", "main"]],
    ["a rebase", ["pull", "--rebase", "origin", "main"]],
    ["a switch", ["switch", "main"]],
  ])("that %s brings are not the agent's, and hide nothing of its own", (name, command) => {
    const { root, agent } = diverged();
    git(root, ...command);
    expect(agent.stop()).toEqual({});
    keep(root, ...FIVE.slice(name === "a switch" ? 0 : 1, 4));
    expect(agent.objections()).toEqual(["test-removed prices 5 items"]);
  });

  it("are told apart from the agent's pushed edits of the same file", () => {
    const { root, agent } = diverged();
    commit(root, { [PATH]: testFile(...FIVE.slice(0, 4)) });
    git(root, "push", "origin", "topic");
    git(root, "pull", "--no-rebase", "--no-edit", "origin", "main");
    expect(agent.objections()).toEqual(["test-removed prices 5 items"]);
  });

  it("do not include one that the agent amended", () => {
    const { root, agent } = diverged();
    git(root, "rm", OTHER);
    git(root, "commit", "--amend", "--allow-empty", "--no-edit");
    expect(agent.objections()).toEqual(["test-removed prices nine items"]);
  });
});
