import { locator } from "../../core/base/lines.js";
import { directoryOf } from "../../core/base/paths.js";
import type { Leniency, TestMain } from "../../core/model/ci.js";
import type { FileSummary } from "../../core/model/facts.js";
import type { FunctionNode } from "../../core/model/tree.js";
import { codeOf } from "../../languages/scan.js";
import type { ProjectContext } from "../context.js";

/** Reads the `TestMain` of each Go package that has a judged test. */
export async function findTestMains(
  { snapshot, files, workspace }: ProjectContext,
  judged: FileSummary[],
): Promise<TestMain[]> {
  const foldersOf = (some: FileSummary[]): string[] =>
    some.filter(({ language }) => language === "go").map(({ path }) => directoryOf(path));
  const tested = new Set(foldersOf(files.filter(({ tests }) => tests > 0)));
  const folders = new Set(foldersOf(judged).filter((folder) => tested.has(folder)));
  const found: TestMain[] = [];
  for (const file of snapshot.paths.filter((path) => path.endsWith("_test.go") && folders.has(directoryOf(path)))) {
    const text = snapshot.read(file) ?? "";
    if (!/^func TestMain\(/m.test(text)) continue;
    const { body, damaged } = (await workspace("go")).load(file, true);
    const main = body
      .map((node) => (node.kind === "assign" ? node.value : node))
      .find((node) => node.kind === "function" && node.name === "TestMain");
    if (main?.kind !== "function" || !/testing\.M\b/.test(text.slice(main.start, main.body[0]?.start ?? main.end)))
      continue;
    const at = locator(file, text);
    // Under a build constraint, it may be the stand-in for platforms on which the tests cannot run.
    const fault = damaged.length > 0 ? undefined : faultOf(main, text, /^\/\/(go:| \+)build /m.test(text));
    found.push({
      location: at(main.start),
      leniency: fault && { kind: "handler", location: at(fault.at), how: fault.how, fix: FIX },
    });
  }
  return found;
}

const FIX: Leniency["fix"] = "End it with `os.Exit(m.Run())`, or call `m.Run()` and return.";

function faultOf(main: FunctionNode, text: string, constrained: boolean): { at: number; how: string } | undefined {
  const whole = codeOf(text, "go");
  const target = main.params[0]?.target;
  const name = target?.kind === "name" && target.name !== "_" ? target.name : "$none";
  const statements = main.body.map(({ start, end }) => ({ at: start, code: whole.slice(start, end).trim() }));
  const uses = new RegExp(`(?<![\\w.])${name.replace("$", "\\$")}\\b`);
  const first = statements.findIndex(({ code }) => uses.test(code));
  const leaves = statements.findIndex(({ code }) => /^(return|os\.Exit\(0\))$/.test(code));
  if (first < 0 || (leaves >= 0 && leaves < first)) {
    return constrained ? undefined : { at: main.start, how: "`TestMain` never calls `m.Run()`" };
  }
  // A status that is only printed is dropped too.
  const call = statements[first]?.code.replace(/^(?:fmt|log)\.F?[pP]rint\w*\((?:.*, )?(.*)\)$/, "$1");
  const run = new RegExp(`^(?:(?:var )?(\\w+) :?= )?${name}\\.Run\\(\\)$`).exec(call ?? "");
  if (!run) return undefined;
  const kept = run[1] !== undefined && run[1] !== "_";
  const deferred = statements.slice(0, first).filter(({ code }) => /^defer os\.Exit\(/.test(code));
  for (const { at, code } of [...statements.slice(first + 1), ...deferred]) {
    const status = /^(?:defer )?os\.Exit\((\w+)\)$/.exec(code)?.[1];
    if (status === "0" || (status !== undefined && !kept && !/^\d/.test(status))) {
      return { at, how: `\`TestMain\` drops the result of \`m.Run()\` and exits with \`${status}\`` };
    }
    const unlogged = code.replace(/\b(fmt|log)\.F?[pP]rint\w*\(.*/g, "").replace(/^(if .*\{|_ = \w+)$/m, "");
    if (
      kept &&
      (new RegExp(`\\b${run[1]}\\b`).test(unlogged) || /os\.Exit\((?!0\))|Fatal|[pP]anic|return/.test(unlogged))
    )
      return undefined;
  }
  return undefined;
}
