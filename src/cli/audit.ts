import type { Facts } from "../core/model/detector.js";
import { AUDIT_RULES } from "../core/rules/index.js";
import { verdictOf } from "../core/rules/verdict.js";
import { isWithin } from "../core/text/paths.js";
import { gatherFacts } from "../pipeline/gather.js";
import { printableJson } from "../report/escape.js";
import { openSnapshot } from "../snapshot/open.js";
import { describeWorkTree } from "../snapshot/work-tree.js";
import { resolveTarget } from "./target.js";

async function gather(given: string[], options: { root?: string }): Promise<Facts> {
  const { root, paths } = resolveTarget(given, options.root);
  const reported = (file: string): boolean => paths.some((path) => isWithin(file, path));
  return gatherFacts(openSnapshot(await describeWorkTree(root)), { reported });
}

export async function runAudit(paths: string[], options: { root?: string }): Promise<void> {
  const facts = await gather(paths, options);
  const findings = AUDIT_RULES.flatMap((rule) =>
    rule.detect(facts).detections.map(({ location, test, mild, ...rest }) => ({
      rule: rule.id,
      severity: mild ? "warning" : rule.severity,
      ...location,
      test: test ? { name: test.name, line: test.location.line } : null,
      ...rest,
    })),
  );
  const { files, tests, ci, coverage, product } = facts;
  const failed = findings.some(({ severity }) => severity === "error");
  const configs = new Set([...files, ci, coverage, product].flatMap((part) => part.configs)).size;
  const checks = tests.flatMap((test) => test.checks).length;
  process.stdout.write(
    printableJson({
      schemaVersion: 1,
      verdict: tests.length === 0 ? "nothing-examined" : failed ? "fail" : "pass",
      examined: { files: files.length, tests: tests.length, checks, configs },
      unknown: [...files, ...tests, ci, coverage, product].flatMap((part) => part.unknown),
      findings,
    }),
  );
  process.exitCode = tests.length === 0 ? 2 : Number(failed);
}

export async function runList(paths: string[], options: { root?: string }): Promise<void> {
  const tests = (await gather(paths, options)).tests.map((test) => ({
    ...test.location,
    name: test.name,
    verdict: verdictOf(test),
    checks: test.checks,
    unknown: test.unknown,
  }));
  process.stdout.write(printableJson({ schemaVersion: 1, tests }));
}
