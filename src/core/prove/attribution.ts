import type { Check, Test } from "../model/facts.js";
import type { FailedCheck, Failure, Route, Trial } from "../model/prove.js";
import { forbidsError, isSuspect } from "./claims.js";

/** The packages in which matchers are written, whichever library's spelling a check has. */
const MATCHER_PACKAGE = /expect|assert|chai|jest|vitest/;

function spans(check: Check, routes: Route[], line: number): boolean {
  const first = check.location.line;
  return first <= line && line <= (routes.find((route) => route.check === check)?.lastLine ?? first);
}

/** An error that is no assertion's comes from a check only if test code or the check's own library threw it. */
function raises(check: Check, { assertion, library }: Failure): boolean {
  return assertion || library === undefined || MATCHER_PACKAGE.test(library) || library.includes(check.library);
}

function named({ location: { file, line }, subject }: Check): FailedCheck {
  return { file, line, subject };
}

function failedCheck(test: Test, failure: Failure, routes: Route[]): FailedCheck | undefined {
  const { file } = test.location;
  const own = failure.sites.filter((site) => site.file === file).map(({ line }) => line);
  const checks = test.checks.toSorted((a, b) => b.location.line - a.location.line);
  for (const line of own) {
    const there = checks.filter((found) => spans(found, routes, line) && raises(found, failure));
    const check = there.find((found) => !forbidsError(found));
    if (there.length > 0) return check && named(check);
  }
  if (!failure.assertion) {
    // A library that retries a callback, as `waitFor` does, gives its own error the place of that call.
    const isRetried = ({ check, steps }: Route): boolean =>
      own.includes(check.location.line - 1) &&
      !!failure.library?.includes(check.library) &&
      steps.some(({ gate }) => gate === "callback");
    const retried = routes.find(isRetried);
    return retried && named(retried.check);
  }
  const inBody = own.find((line) => test.startLine <= line && line <= test.endLine);
  // An assertion failed in code that the audit could not read.
  if (test.unknown.length > 0 || test.delegates) return { file, line: inBody ?? test.location.line };
  // In Go and Rust, a step of the setup fails in the same way as a check.
  if (inBody !== undefined) return ["go", "rust"].includes(test.language) ? undefined : { file, line: inBody };
  // Go and Rust give only the innermost place, which may be in a helper. Some failures have no place at all.
  const possible = failure.sites.length === 0 ? checks : checks.filter(({ helper }) => helper);
  if (possible.length > 1) return { file, line: test.location.line };
  return possible[0] && named(possible[0]);
}

/** Keeps a trial `failed` only if one of the test's own checks failed, and names that check. */
export function attribute(test: Test, { failures = [], ...trial }: Trial, routes: Route[]): Trial {
  // A test with a real check may skip itself for want of something that it needs.
  if (trial.skipped && trial.change && isSuspect(test)) return { ...trial, result: "passed" };
  if (trial.result !== "failed") return trial;
  const check = failures.map((failure) => failedCheck(test, failure, routes)).find(Boolean);
  return check ? { ...trial, check } : { ...trial, result: "crashed", stray: true };
}
