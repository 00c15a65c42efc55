import type { Sample } from "../../model/detector.js";
import type { LanguageId } from "../../model/snapshot.js";
import { go, js, PINNED, py, rs, samples } from "../test/samples.js";

/** Changes to the taxi meter that the samples of the rules about one test use. */

export const LANGUAGES: LanguageId[] = ["javascript", "python", "go", "rust"];

/** One test with that body, named in the language's own way. */
export function named(language: LanguageId, words: string, body: string, prefix?: string): string {
  const snake = words.replaceAll(" ", "_");
  const camel = words.replace(/(?:^| )(\w)/g, (_, letter: string) => letter.toUpperCase());
  return {
    javascript: js(body, words, prefix),
    python: `${prefix ?? ""}${py(body, `test_${snake}`)}`,
    go: go(`${prefix ?? ""}${body}`, `Test${camel}`),
    rust: rs(body, snake, `#[test]\n${prefix ?? ""}`),
  }[language];
}

/** A test that pins the fare of a ride. */
export function ride(language: LanguageId, words: string, km: number, cents = 250 + km * 40): string {
  return named(language, words, PINNED[language].replace("(5)", `(${km})`).replace("450", String(cents)));
}

/** The meter with `tests` as the base revision, and two changes to those tests. */
export function changeOfTests(language: LanguageId, tests: string, bad: string, good: string): Sample {
  const [base, change] = [...samples({ [language]: [tests, tests] }), ...samples({ [language]: [bad, good] })] as [
    Sample,
    Sample,
  ];
  return { ...change, shared: { ...base.shared, ...base.good } };
}

const NIGHT_FARES: Record<LanguageId, [file: string, code: string, check: string]> = {
  javascript: [
    "fare.js",
    "export const nightFare = (km) => (km > 20 ? 2000 : fare(km) * 2);\n",
    'const { nightFare } = await import("#fare");\nexpect(nightFare(5)).toBe(900);',
  ],
  python: [
    "fares.py",
    "\ndef night_fare(km):\n    return 2000 if km > 20 else fare(km) * 2\n",
    "assert fares.night_fare(5) == 900",
  ],
  go: [
    "fare.go",
    "func NightFare(km int) int { return min(2000, Fare(km)*2) }\n",
    PINNED.go.replace("Fare", "NightFare").replace("450", "900"),
  ],
  rust: [
    "src/lib.rs",
    "pub fn night_fare(km: u32) -> u32 { 2000.min(fare(km) * 2) }\n",
    "assert_eq!(night_fare(5), 900);",
  ],
};

/** The meter gains a night fare. The good change tests it; the bad one adds `other` to the tests. */
export function newFeature(language: LanguageId, other: string): Sample {
  const [file, code, check] = NIGHT_FARES[language];
  const short = ride(language, "short ride", 5);
  const { shared, bad, good } = changeOfTests(
    language,
    short,
    `${short}${other}`,
    `${short}\n\n${named(language, "night ride", check)}`,
  );
  const feature = { [file]: shared[file] + code };
  return { language, shared, bad: { ...feature, ...bad }, good: { ...feature, ...good } };
}
