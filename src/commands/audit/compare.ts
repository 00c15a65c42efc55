import { basename } from "node:path";
import * as v from "valibot";
import { UsageError } from "../../core/base/errors.js";
import { MAX_REPORT_BYTES } from "../../core/base/limits.js";
import { type Comparable, compareReports } from "../../core/findings/comparison.js";
import type { Comparison, Report } from "../../core/findings/report.js";
import { readJson } from "../../repo/formats/json.js";
import { readGivenFile } from "../../repo/snapshot/content.js";

const EARLIER = v.object({
  schemaVersion: v.literal(1),
  scope: v.optional(v.string()),
  paths: v.optional(v.array(v.string())),
  counts: v.object({ errors: v.number(), warnings: v.number(), baselined: v.number(), suppressed: v.number() }),
  scorecard: v.optional(
    v.object({
      tests: v.object({ declared: v.number(), canFail: v.number() }),
      patterns: v.array(v.object({ name: v.string(), found: v.number() })),
    }),
  ),
  findings: v.array(
    v.object({
      fingerprint: v.string(),
      rule: v.string(),
      severity: v.picklist(["error", "warning"]),
      file: v.string(),
      line: v.number(),
      column: v.number(),
      test: v.nullable(v.object({ name: v.string(), line: v.number(), suite: v.array(v.string()) })),
      message: v.string(),
    }),
  ),
});

/** Reads the earlier report at once, so that a wrong file is refused before the audit and before any file is written. */
export function comparerFor(file: string, paths: string[] | undefined): (report: Report) => Comparison {
  const refusal = (why: string): UsageError => new UsageError(`cannot compare with ${file}: ${why}`);
  const parsed = v.safeParse(EARLIER, readJson(file, readGivenFile(file, MAX_REPORT_BYTES)).data);
  if (!parsed.success) throw refusal("it is not a report of `crucible audit --format json`");
  const earlier = parsed.output;
  if (earlier.scope || !earlier.scorecard)
    throw refusal("it is a report of `gate`, `prove`, `--staged` or `--since`, and not of a full audit");
  const [then, now] = [earlier.paths, paths].map((some) => some?.join(", ") ?? "the whole repository");
  if (then !== now) throw refusal(`it covers ${then}, but this audit covers ${now}. Give both audits the same paths.`);
  return (report) => compareReports(report as Comparable, earlier as Comparable, basename(file));
}
