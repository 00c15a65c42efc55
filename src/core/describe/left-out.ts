import { baseName, directoryOf, isWithin } from "../base/paths.js";
import type { Project } from "../flow/machine.js";
import type { Test, Uncollected } from "../model/facts.js";

/** Tests that the runner does not find, and that need not be lost for that. */

const FILES_IN_A_SUITE = 3;

/** People switch a file off with an underscore, and keep a suite to start by hand in a folder of its own. */
function isLeftOutOnPurpose({ workspace, language, snapshot }: Project, path: string): boolean {
  const isLeftOut = (file: string): boolean => {
    const { uncollected, placements } = workspace.collection(file);
    return uncollected !== undefined || placements.length === 0;
  };
  // What is never compiled cannot be started by hand.
  if (language.dialect.compiled || !isLeftOut(path)) return false;
  if (baseName(path).startsWith("_")) return true;
  const folder = directoryOf(path);
  const beside = workspace.testFiles(snapshot.paths.filter((other) => isWithin(other, folder)));
  // With no other suite, the runner would run nothing at all.
  return beside.length >= FILES_IN_A_SUITE && beside.every(isLeftOut) && !workspace.testFiles().every(isLeftOut);
}

export function excuseLeftOut(project: Project, path: string, tests: Test[]): void {
  const lost = tests.filter(({ uncollected }) => uncollected);
  if (lost.length === 0) return;
  const keyOf = ({ name, bodyDigest }: Test): string => `${name} ${bodyDigest}`;
  const running = new Set(tests.filter(({ uncollected }) => !uncollected).map(keyOf));
  const onPurpose = running.size === 0 && isLeftOutOnPurpose(project, path);
  for (const test of lost.filter((one) => onPurpose || running.has(keyOf(one))))
    test.uncollected = { ...(test.uncollected as Uncollected), harmless: true };
}
