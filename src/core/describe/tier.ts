import { wordsOf } from "../grade/wording.js";
import type { Tier } from "../model/facts.js";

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

/** How a test is filed. Its markers and suites speak before its file's name, and that before its folders. */
export function tierOf(path: string, labels: string[]): Tier {
  const words = labels.map(wordsOf);
  const found =
    PATTERNS.find(({ label }) => words.some((one) => label.test(one))) ??
    PATTERNS.find(({ folder, tier }) => tier === "unit" && folder.test(path)) ??
    PATTERNS.find(({ file }) => file.test(path)) ??
    PATTERNS.find(({ folder }) => folder.test(path));
  return found?.tier ?? "unfiled";
}
