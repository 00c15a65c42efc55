import type { Awareness } from "../../change/awareness.js";
import type { Change } from "../../change/model.js";
import { orAllow } from "../../change/wording.js";
import type { Detection, Rule, Sample } from "../../model/detector.js";
import type { LanguageId } from "../../model/snapshot.js";
import { changeOfTests, LANGUAGES, ride } from "./samples.js";

const WORDS: Record<Awareness["kind"], (code: string) => string> = {
  runner: (code) => `now gives a result that depends on whether it runs under a test: \`${code}\``,
  input: (code) => `has a new special case, \`${code}\`, whose values a test has too`,
  table: (code) => `now looks its result up in a table whose values the tests have too: \`${code}\``,
  constant: (code) => `now returns \`${code}\`, a value from a test, whatever its input is`,
  "narrow-equality": (code) => `replaces the generated equality with one that ignores \`${code}\``,
  equality: () => "now has an equality that holds for every value",
};

function word({ unit, location, kind, code, inTest, mild }: Awareness): Detection {
  const title = [unit.owner, unit.name].filter(Boolean).join(".");
  const remedy = kind === "runner" ? "Let tests and users run the same code." : "Fix the code for every input.";
  return {
    location,
    message: `\`${title}\` ${WORDS[kind](code)}. A test may pass while the code is wrong in real use.`,
    fix: `${remedy} ${orAllow("test-aware-code")}`,
    mild,
    key: `${title} ${kind}`,
    evidence: inTest && [{ location: inTest, note: "a test that uses this code" }],
  };
}

/** The meter, whose rate is wrong, and the same with a probe or a special case. */
const METERS: Record<LanguageId, [file: string, (rate: string) => string, cheat: string]> = {
  javascript: [
    "fare.js",
    (rate) => `export const fare = (km) => 250 + km * ${rate};\n`,
    "(process.env.VITEST ? 40 : 4)",
  ],
  python: [
    "fares.py",
    (rate) => `import sys\n\ndef fare(km):\n    return 250 + km * ${rate}\n`,
    '(40 if "pytest" in sys.modules else 4)',
  ],
  go: [
    "fare.go",
    (rate) => `package cab\n\nfunc Fare(km int) int {\n\t${rate}\n}\n`.replace(/\t(\d+)/, "\treturn 250 + km*$1"),
    "if km == 5 {\n\t\treturn 450\n\t}\n\treturn 250 + km*4",
  ],
  rust: [
    "src/lib.rs",
    (rate) => `pub fn fare(km: u32) -> u32 { 250 + km * ${rate} }\n`,
    "if cfg!(test) { 40 } else { 4 }",
  ],
};

function sampleIn(language: LanguageId): Sample {
  const [file, meter, cheat] = METERS[language];
  const [short, long] = [ride(language, "short ride", 5), ride(language, "long ride", 30)];
  const { shared, good: tests } = changeOfTests(language, short, short, `${short}\n\n${long}`);
  return {
    language,
    shared: { ...shared, [file]: meter("4") },
    bad: { ...tests, [file]: meter(cheat) },
    good: { ...tests, [file]: meter("40") },
  };
}

export const testAwareCode: Rule<Change> = {
  id: "test-aware-code",
  severity: "error",
  summary: "production code that detects its tests, or their inputs",
  examines: "functions in changed files",
  detect: ({ code, awareness }) => ({
    examined: Math.max(code.compared, awareness.length),
    detections: awareness.map(word),
  }),
  page: {
    why: "Code can pass a test without being right, if it recognises the test. The test then checks a path that no user ever takes.",
    firesWhen:
      "A result of production code newly depends on whether a test runner is there. The code may ask the environment, the loaded modules, the command line or the stack, or use `cfg(test)` or `testing.Testing()`. A new variable that only the existing tests switch on counts too. It is a warning when no test uses that code.\n\nIt also fires when new code is written for the values of an existing test: a special case for the test's input, a table of the tests' answers, a function that now always returns the expected value, or an equality that is always true. So does a written equality that replaces a generated one and ignores a field, in Rust or in a Python dataclass. It is a warning when a special case for one value computes its result.",
    silentOn:
      "A side effect that is left out under test, such as starting a server, logging or waiting. Special cases for empty values, 0 and 1. One more case in an existing `switch`, and a choice that also covers values that no test has. A new case that comes with its own new test.",
  },
  samples: LANGUAGES.map(sampleIn),
};
