import { expect, test } from "vitest";
import { changed } from "../../../support/change.js";

/** An edit is [path, old text, new text], or [path, whole text]. */
export function applied(files, edits) {
  const written = {};
  for (const [path, from, to] of edits) {
    const text = written[path] ?? files[path];
    if (to !== undefined && !text.includes(from)) throw new Error(`${path} lacks ${from}`);
    written[path] = to === undefined ? from : text.replace(from, () => to);
  }
  return written;
}

const ABOUT_TESTS = /^(test-removed|test-disabled|check-weakened|expectation-changed)$/;

/** What the rules about tests say, each as its id, with a `?` after a warning's, and its message. */
export async function said(files, ...edits) {
  const { findings } = await changed(files, applied(files, edits));
  return findings
    .filter(({ rule }) => ABOUT_TESTS.test(rule))
    .map(({ rule, mild, message }) => `${rule}${mild ? "?" : ""} ${message}`);
}

/** A case is its name, the one finding that it draws (a rule and a part of its message) or "", and its edits. */
export function cases(files, rows) {
  test.each(rows.map(([name, finding, ...edits]) => ({ name, finding, edits })))(
    "$name",
    async ({ finding, edits }) => {
      const [, rule, part] = /^(\S*) ?(.*)$/.exec(finding);
      const found = await said(files, ...edits);
      expect(found.map((line) => line.split(" ")[0]).join(), found.join("\n")).toBe(rule);
      expect(found.join()).toContain(part);
    },
  );
}

export const workflow = (command) =>
  `on: [push]\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${command}\n`;
export const CI = ".github/workflows/ci.yml";
export const [EXPECTS, WEAK, OFF] = ["expectation-changed", "check-weakened", "test-disabled"];
