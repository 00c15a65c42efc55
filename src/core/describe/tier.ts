import { memoize } from "../base/memo.js";
import { wordsOf } from "../grade/names.js";
import type { Tier } from "../model/facts.js";
import type { Snapshot } from "../model/snapshot.js";

const TIERS: [Tier, string][] = [
  ["unit", "unit"],
  ["e2e", "e2e|end[-_]to[-_]end|smoke"],
  ["integration", "integration"],
];

const PATTERNS = TIERS.map(([tier, word]) => ({
  tier,
  folder: new RegExp(`(^|/)(__)?(tests?[-_.])?(${word})([-_.]?tests?)?(__)?/`, "i"),
  file: new RegExp(`(^|/|\\.)(tests?_)?(${word})([-_.](tests?|spec))?\\.\\w+$|_(${word})_test\\.go$`, "i"),
  label: new RegExp(`^(${word})( tests?)?$`),
}));

const tierOfLabel = memoize((name) => PATTERNS.find(({ label }) => label.test(wordsOf(name)))?.tier);

/** A test that sits with the code it tests takes that code's name, which may well be `integration`. */
function sitsWithItsCode(path: string, snapshot: Snapshot): boolean {
  const code = path.replace(/[._](test|spec)(?=\.\w+$)/, "");
  return !/test|spec/i.test(code) && (code === path ? path.endsWith(".rs") : snapshot.has(code));
}

/** How a test is filed. Its markers and suites speak before its file's name, and that before its folders. */
export function tiersOf(path: string, snapshot: Snapshot): (labels: string[]) => Tier {
  const found =
    PATTERNS.find(({ folder, tier }) => tier === "unit" && folder.test(path)) ??
    PATTERNS.find(({ file }) => file.test(path)) ??
    PATTERNS.find(({ folder }) => folder.test(path));
  const filed = found?.tier === "integration" && sitsWithItsCode(path, snapshot) ? undefined : found?.tier;
  return (labels) => labels.map(tierOfLabel).find(Boolean) ?? filed ?? "unfiled";
}
