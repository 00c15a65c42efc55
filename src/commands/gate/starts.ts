import { locator } from "../../core/base/lines.js";
import { groupBy } from "../../core/base/order.js";
import { OCCASIONS, type Start } from "../../core/change/setup.js";
import { activeRegistrations, HOOK_SETTINGS } from "../../core/events/hook-settings.js";
import type { Facts } from "../../core/model/detector.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { EVERYTHING, recordRun } from "../../project/ci/runners/run.js";
import { timingOf } from "../../project/ci/timing.js";
import { documentOf } from "../../repo/config-files.js";
import { Arguments } from "../../shell/arguments.js";
import { followAll } from "../../shell/follow.js";
import { Survey } from "../../shell/survey.js";
import { runsCrucible } from "../init/runs-crucible.js";

/** The CI steps, git hooks and agent hooks that start crucible, each with what it demands. */

const CAN_FAIL = "fails when crucible does";
const VALUED =
  "--base --since --fail-on --format --output --coverage --detectors --root --message --allow-write --max-memory";
const GIT_HOOKS = /^(\.(husky|githooks|hooks)\/[\w-]+|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml)$/;
const DROPS_STATUS =
  /\bcrucible\S* (-- )?(hook|audit|gate)\b[^|;&\n]*(\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0)\b)/;

function demandsOf(args: Arguments, verb: string): string[] {
  const judgesAll =
    verb === "gate" ? args.last("--base") !== "HEAD" && !args.has("--staged") : args.operands.length === 0;
  return [
    ...(judgesAll && !args.has("--root") ? ["judges everything"] : []),
    ...(args.has("--update-baseline --help -h") ? [] : ["reports new findings"]),
    ...(args.last("--fail-on") === "warning" ? ["fails on warnings"] : []),
    ...["--red", "--coverage", "--detectors"]
      .filter((option) => args.has(option))
      .map((option) => `runs with \`${option}\``),
  ];
}

/** CI is followed again with crucible in the place of a test runner, which tells whether its status counts. */
function inCi(snapshot: Snapshot): Start[] {
  const given: string[][] = [];
  const survey = new Survey(snapshot, {
    program(call, name, args) {
      if (!/^crucible(-audit)?$/.test(name)) return undefined;
      given.push(args.filter((word) => word !== "--"));
      return recordRun(call, "javascript", { scope: EVERYTHING });
    },
    testFile: () => [],
  });
  followAll(survey);
  return survey.runs.flatMap((run, at): Start[] => {
    const args = new Arguments(given[at] as string[], { valued: VALUED });
    const verb = args.operands.shift() ?? "";
    if (run.origin !== "ci" || !/^(audit|gate|prove)$/.test(verb)) return [];
    const rank = OCCASIONS.indexOf(timingOf(snapshot, run).occasion);
    const when = ["runs after a merge", "runs for a pull request"].slice(0, rank).reverse();
    const demands = [...(run.leniency ? [] : [CAN_FAIL]), ...when, ...demandsOf(args, verb)];
    const [location, what] = [run.leniency?.location ?? run.location, `The CI step that runs \`crucible ${verb}\``];
    // The gate reports what the audit finds in the change too.
    return [{ location, what, kind: `ci ${verb}`, alsoServes: verb === "gate" ? "ci audit" : undefined, demands }];
  });
}

function inGitHook(snapshot: Snapshot, file: string): Start[] {
  const text = snapshot.read(file) ?? "";
  if (!runsCrucible(text)) return [];
  const at = text.search(/^[^#\n]*crucible/m);
  const isReached = !/^exit 0\b/m.test(text.slice(0, at));
  const demands = [
    ...(isReached && !DROPS_STATUS.test(text) ? [CAN_FAIL] : []),
    ...(/\bcrucible\S* (-- )?gate\b/.test(text) ? ["runs `crucible gate`"] : []),
  ];
  return [{ location: locator(file, text)(at), what: "The git hook that runs crucible", kind: "git", demands }];
}

/** With `--json` the hook answers on standard output, and otherwise by its status. */
function isMuted(command: string): boolean {
  return / --json\b/.test(command) ? /\bhook\b[^;&|"]*(?<!2)>/.test(command) : DROPS_STATUS.test(command);
}

function inAgentHooks(snapshot: Snapshot, file: string): Start[] {
  const { data, locate } = documentOf(snapshot, file);
  return [...groupBy(activeRegistrations(data), ({ event }) => event)].map(([event, all]) => ({
    location: locate(["hooks", event]),
    what: `The \`${event}\` hook that runs crucible`,
    kind: `${file} ${event}`,
    demands: [
      ...(all.every(({ entry }) => isMuted(entry)) ? [] : ["passes its answer on"]),
      ...all.map(({ tool }) => `runs for \`${tool}\``),
    ],
    meets: all.some(({ tool }) => tool === "*") ? /^runs for / : undefined,
  }));
}

export function startsIn(snapshot: Snapshot, { ci }: Facts): Start[] {
  const isInCi = ci.commands.some(({ inCi, argv }) => inCi && argv.some((word) => word.includes("crucible")));
  return [
    ...(isInCi ? inCi(snapshot) : []),
    ...snapshot.paths.filter((path) => GIT_HOOKS.test(path)).flatMap((file) => inGitHook(snapshot, file)),
    ...HOOK_SETTINGS.filter((path) => snapshot.has(path)).flatMap((file) => inAgentHooks(snapshot, file)),
  ];
}
