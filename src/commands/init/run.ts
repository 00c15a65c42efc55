import { join } from "node:path";
import { BASELINE_FILE, formatBaseline } from "../../config/baseline-file.js";
import { CONFIG_FILE } from "../../config/config.js";
import { updateBaseline } from "../../core/findings/baseline.js";
import { buildReport } from "../../core/findings/build-report.js";
import { assessAll } from "../../detectors/assess.js";
import { examine, openSession, type Session } from "../../engine/session.js";
import { valueAt } from "../../repo/formats/document.js";
import { readJson } from "../../repo/formats/json.js";
import { tryGit } from "../../repo/git/run.js";
import { openSnapshot, withFiles } from "../../repo/snapshot/open.js";
import { pathInside, resolveTarget } from "../../repo/target.js";
import { printableJson } from "../../report/escape.js";
import { renderSections } from "../../report/text.js";
import { closingSections, count, scorecardSection } from "../../report/wording.js";
import { nothingExamined, viewOf } from "../shared/deliver.js";
import { MANIFEST } from "../shared/manifest.js";
import { print } from "../shared/print.js";
import { agentsWithSettings, planAgentHook } from "./agent-hook.js";
import type { Agent } from "./agents.js";
import { detectHookManager, type HookManager, planGitHook } from "./git-hook.js";
import { createUnlessPresent, ifSafe, perform, type Step } from "./step.js";
import { type CiService, detectCiService, planWorkflow } from "./workflow.js";

interface InitFlags {
  dryRun?: boolean;
  hook?: HookManager | "none";
  ci?: CiService | "none";
  agent?: (Agent | "none")[];
  source?: string;
  root?: string;
}

/** How the repository's package.json asks for us, if it does. */
function declaredSource({ snapshot }: Session): string | undefined {
  const { data } = readJson("package.json", snapshot.read("package.json") ?? "{}");
  const spec = valueAt(data, "devDependencies", MANIFEST.name) ?? valueAt(data, "dependencies", MANIFEST.name);
  return typeof spec === "string" ? `${MANIFEST.name}@${spec}` : undefined;
}

function planSetUp(session: Session, flags: InitFlags): Step[] {
  const { root, snapshot } = session;
  const declared = declaredSource(session);
  const $schema = declared && `./node_modules/${MANIFEST.name}/crucible.schema.json`;
  const config = printableJson({ $schema, rules: {}, ignore: [] });
  const steps = [createUnlessPresent(join(root, CONFIG_FILE), config, "the defaults, ready to edit")];
  for (const agent of new Set(flags.agent ?? agentsWithSettings(root))) {
    if (agent !== "none") steps.push(planAgentHook(root, agent));
  }
  if (tryGit(root, ["rev-parse", "--show-prefix"]) !== "") {
    return [...steps, { does: "skip", note: "git hook and CI workflow: this is not the top of a git work tree" }];
  }
  const { hook = detectHookManager(root), ci = detectCiService(root, snapshot) } = flags;
  if (hook !== "none") steps.push(planGitHook(root, hook, process.argv[1] as string));
  if (ci !== "none") steps.push(...planWorkflow(root, snapshot, ci, flags.source ?? declared));
  return steps;
}

/** The repository as it will be, since a first CI workflow can change what is found. */
function afterSteps(session: Session, steps: Step[]): Session {
  const written = steps.flatMap((step): [string, string][] => {
    const path = "text" in step && pathInside(session.root, step.path);
    return path && !path.startsWith(".git/") ? [[path, step.text]] : [];
  });
  return { ...session, snapshot: openSnapshot(withFiles(session.snapshot.description, written)) };
}

export async function runInit(flags: InitFlags): Promise<void> {
  const session = await openSession([resolveTarget([], flags.root).root], flags);
  const { root } = session;
  const steps = planSetUp(session, flags).map((step) => ifSafe(session, step));
  const subject = await examine(afterSteps(session, steps));
  if (subject.facts.tests.length === 0) throw nothingExamined(session);
  const assessment = await assessAll(session, subject);
  const { entries } = updateBaseline(assessment, [], () => true);
  const accepts = `accepts today's ${count(entries.length, "finding")}, so that only new ones fail`;
  steps.splice(1, 0, ifSafe(session, createUnlessPresent(join(root, BASELINE_FILE), formatBaseline(entries), accepts)));
  if (!flags.dryRun) for (const step of steps) perform(root, step);

  const report = buildReport(assessment, { failOn: "error", baseline: [] });
  const rows = steps.map(({ does, path, note }) => [does, (path && pathInside(root, path)) ?? path ?? "", note]);
  const isDone = steps.every((step) => !("text" in step));
  const next = isDone
    ? "There was nothing to write."
    : "Commit these files. `crucible audit --no-baseline` shows the accepted findings, and `crucible list` every test.";
  const plan = {
    title: flags.dryRun ? "Dry run: nothing was written" : "Set up",
    table: { columns: ["step", "file", "note"], rows },
    lines: flags.dryRun ? [] : [next],
  };
  print(renderSections([...scorecardSection(report), ...closingSections(report), plan], viewOf(session, {})));
}
