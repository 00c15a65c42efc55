import { sep } from "node:path";
import { BASELINE_FILE, parseBaseline } from "../config/baseline-file.js";
import { CONFIG_FILE, type Config, parseConfig } from "../config/config.js";
import { matcherOf, policyOf } from "../config/policy.js";
import { UsageError } from "../core/errors.js";
import type { Policy, Subject } from "../core/findings/assess.js";
import type { Identity } from "../core/findings/report.js";
import { isWithin } from "../core/text/paths.js";
import { requireWorkTree } from "../git/revisions.js";
import { gatherFacts } from "../pipeline/gather.js";
import type { CoverageOptions } from "../project/coverage/index.js";
import { ABSENT, readContent, readGivenFile } from "../snapshot/content.js";
import { type DiskSnapshot, openSnapshot } from "../snapshot/open.js";
import { describeIndex } from "../snapshot/revision.js";
import { describeWorkTree } from "../snapshot/work-tree.js";
import type { SessionFlags } from "./options.js";
import { withProgress } from "./progress.js";
import { resolveTarget, type Target } from "./target.js";

/** What a command works on. To examine another side or fewer files, spread it and replace `snapshot` or `reported`. */
export interface Session extends Target {
  snapshot: DiskSnapshot;
  config: Config;
  policy: Policy;
  baseline: Identity[];
  coverage: CoverageOptions;
  /** Within the paths given, and not ignored by the configuration. */
  reported(path: string): boolean;
}

const MAX_SETTINGS_BYTES = 256 * 1024 * 1024;

/** The snapshot's version, or else the disk's: a file of ours counts even while it is untracked or ignored. */
export function readSettings({ description }: DiskSnapshot, name: string): string | undefined {
  const content = description.overlay.get(name) ?? readContent(description.root, name, MAX_SETTINGS_BYTES);
  if (typeof content === "string") return content;
  if (content === ABSENT) return undefined;
  throw new UsageError(`cannot read ${name}: ${content.unreadable}`);
}

export async function openSession(given: string[], flags: SessionFlags): Promise<Session> {
  const { root, paths } = resolveTarget(given, flags.root);
  if (flags.staged) requireWorkTree(root, "--staged");
  const snapshot = openSnapshot(flags.staged ? describeIndex(root) : await describeWorkTree(root));
  const config = await parseConfig(readSettings(snapshot, CONFIG_FILE));
  const isIgnored = await matcherOf(config.ignore);
  const reports = (flags.coverage ?? []).map((name) => ({ name, text: readGivenFile(name, MAX_SETTINGS_BYTES) }));
  // A floor's finding stands in our own file, wherever the code lies.
  const isWanted = (file: string): boolean => file === CONFIG_FILE || paths.some((path) => isWithin(file, path));
  return {
    root,
    paths,
    snapshot,
    config,
    policy: await policyOf(config),
    baseline: flags.baseline === false ? [] : parseBaseline(readSettings(snapshot, BASELINE_FILE)),
    coverage: { reports, floors: config.coverageFloors, root: root.split(sep).join("/") },
    reported: (file) => isWanted(file) && !isIgnored(file),
  };
}

export async function examine({ snapshot, paths, config, policy, coverage, reported }: Session): Promise<Subject> {
  const { parser, assertionFunctions } = config;
  const facts = await withProgress(snapshot, (watched) =>
    gatherFacts(watched, { reported, parser, assertionFunctions, coverage }),
  );
  // What the configuration ignores is no part of the suite, so leaving it out does not make the run a partial one.
  return { snapshot, facts: { ...facts, whole: facts.whole || paths.includes("") }, policy, reported };
}
