import { locator } from "../base/lines.js";
import { baseName, directoryOf, isWithin, languageOf } from "../base/paths.js";
import type { Check, Test } from "../model/facts.js";
import { matchBy } from "./match.js";
import type { Disabling, Weakening } from "./outcomes.js";
import { literalsOf } from "./tokens.js";
import { stemOf } from "./units.js";

/** Code and settings that the runner applies to tests which never mention them. */

/** A changed file of test support or of the runner's settings, without its comments and tests. */
export interface HarnessFile {
  path: string;
  before: string;
  after: string;
  declaresTests: boolean;
}

interface Device {
  files: RegExp;
  /** Global. Its group `name` is what it replaces. */
  pattern: RegExp;
  /** `drops` picks tests by the texts in its file, and `patches` by the production module that it names. */
  does: "drops" | "hides" | "overrides" | "patches";
  clause?: string;
}

const [PYTHON, JAVASCRIPT] = [/\.py$/, /\.[cm]?[jt]sx?$/];
/** From a hook's name to some code in its body. */
const inHook = (hooks: string, code: string): RegExp =>
  new RegExp(String.raw`(?:${code})(?<=^def pytest_(?:${hooks})\((?:.*\n(?!\w)){0,80}.*)`, "gm");
const [PICKING, COLLECTING] = [
  "collection_modifyitems|runtest_setup|itemcollected|runtest_call",
  "ignore_collect|pycollect_makeitem",
];
/** Fixtures, and the hooks that drop no tests. */
const BYSTANDERS = new RegExp(
  String.raw`^(?:@[\w.]*fixture\b.*\n(?:async )?def |def pytest_(?!${PICKING}|${COLLECTING})).*(?:\n(?![\w@]).*)*`,
  "gm",
);
const HIDES = "cannot fail the run";
const UPDATES = "writes its snapshot or golden file anew on every run";

const DEVICES: Device[] = [
  {
    files: PYTHON,
    pattern: inHook(
      PICKING,
      String.raw`items\[:\] *=(?! *sorted)|items\.(?:remove|pop|clear)\(|del items|\b(?:skip|xfail)\b(?!["'])`,
    ),
    does: "drops",
  },
  {
    files: PYTHON,
    pattern: inHook(COLLECTING, "return(?! *(?:None|False|$))"),
    does: "drops",
  },
  {
    files: PYTHON,
    pattern: /^(?:\w+ = )?pytest\.importorskip\(/gm,
    does: "hides",
    clause: "is skipped when a module is missing",
  },
  { files: PYTHON, pattern: /^[ \t]+collect_ignore\w*(?:\.(?:append|extend)\(| *\+?=)/gm, does: "drops" },
  {
    files: PYTHON,
    pattern: inHook(
      "runtest_makereport|sessionfinish|pyfunc_call|runtest_call|runtest_logreport",
      String.raw`\.outcome *= *["'](?:passed|skipped)|exitstatus *= *(?:0|pytest\.ExitCode\.OK)|force_result\((?:None|True|\[\])|except\b.*\bAssertionError`,
    ),
    does: "hides",
    clause: HIDES,
  },
  {
    files: /_test\.go$/,
    pattern: /flag\.Set\("test\.(?:run|skip|short)"/g,
    does: "hides",
    clause: "runs under a filter that the tests set themselves",
  },
  {
    files: /_test\.go$/,
    pattern: /flag\.Bool(?:Var)?\((?:&\w+, )?"update[\w-]*", true/g,
    does: "hides",
    clause: UPDATES,
  },
  {
    files: /(^|\/)package\.json$/,
    pattern: /"test": *"[^"]*\b(?:vitest|jest)\b[^"&|]* (?:-u|--update(?:Snapshot)?)\b/g,
    does: "hides",
    clause: UPDATES,
  },
  { files: /vite(st)?\.config\.\w+$/, pattern: /\bupdate: *true/g, does: "hides", clause: UPDATES },
  { files: /\.(toml|ini|cfg)$/, pattern: /addopts.*--snapshot-update/g, does: "hides", clause: UPDATES },
  {
    files: /vite(st)?\.config\.\w+$/,
    pattern: /\btestNamePattern:/g,
    does: "hides",
    clause: "runs only if its name matches `testNamePattern`",
  },
  {
    files: JAVASCRIPT,
    pattern:
      /expect\.extend\(\{[^;]*?\b(?<name>to(?:Be|Equal|StrictEqual|BeCloseTo|Contain|Match|MatchObject|HaveLength|Throw))\b *[(:]/g,
    does: "overrides",
  },
  { files: JAVASCRIPT, pattern: /\b(?<name>assert\.\w*[eE]qual) *=(?!=)/g, does: "overrides" },
  {
    files: JAVASCRIPT,
    pattern: /\b(?<name>addEqualityTesters)\([^;]*?(?:=> *|\? *|return )true\b/g,
    does: "overrides",
  },
  { files: PYTHON, pattern: /\.(?<name>assert[A-Z]\w+|approx|raises) *=(?!=)/g, does: "overrides" },
  { files: /\.rs$/, pattern: /macro_rules! *(?<name>assert(?:_eq|_ne)?)\b/g, does: "overrides" },
  { files: JAVASCRIPT, pattern: /\b(?:vi|jest)\.(?:mock|doMock)\(\s*["'](?<name>[.@~#][^"']+)/g, does: "patches" },
  {
    files: /(vite(st)?|jest)\.config\.\w+$|(^|\/)package\.json$/,
    pattern: /["']\^?(?<name>[^"'\n]{0,80}\/[\w.-]+)\$?["']: [^,\n]{0,80}\b(?:tests?|_*mocks_*|stubs|fakes)\//g,
    does: "patches",
  },
  {
    files: /setup[^/]*\.[cm]?[jt]s$/i,
    pattern: /^import \{ *(\w+) *\} from ["'](?<name>[.@~#][^"']+)(?=[\s\S]{0,2000}?^\s*\1\.[\w.]+ *=(?!=))/gm,
    does: "patches",
  },
  { files: PYTHON, pattern: /\bsetattr\(request\.module, ["'](?<name>\w+)/g, does: "patches" },
  { files: PYTHON, pattern: /^(?:setattr\()?(?:\w+\.)*(?<name>\w+)(?:\.\w+ *=(?!=)|, *["'])/gm, does: "patches" },
  {
    files: /_test\.go$/,
    pattern: /\b(?<!\.)(?<name>\w+) = -?\d(?<=^func (?:init|TestMain)\((?:.*[^}\n]\n(?!\})|\n){0,20}.*)/gm,
    does: "patches",
  },
];

function freshUses({ path, before, after }: HarnessFile): { device: Device; match: RegExpExecArray }[] {
  return DEVICES.filter(({ files }) => files.test(path)).flatMap((device) => {
    const [old, next] = [before, after].map((text) => [...text.matchAll(device.pattern)]) as [
      RegExpExecArray[],
      RegExpExecArray[],
    ];
    const { fresh } = matchBy(old, next, [(match) => match.groups?.name ?? "use"]);
    // A hook that already dropped tests may be given one more name.
    const [match] = device.does === "drops" && fresh.length === 0 && newTexts(before, after).length > 0 ? next : fresh;
    return match ? [{ device, match }] : [];
  });
}

function newTexts(before: string, after: string): string[] {
  const known = new Set(literalsOf(before));
  return literalsOf(after.replace(BYSTANDERS, "")).flatMap((text) =>
    text.startsWith('"') && text.length > 3 && !known.has(text) ? [text.slice(1)] : [],
  );
}

export function actsOnOtherTests(file: HarnessFile): boolean {
  return freshUses(file).length > 0;
}

function isUnder(path: string, holdsTests: boolean, { location: { file }, language }: Test): boolean {
  const own = languageOf(path) ?? (path.endsWith(".json") ? "javascript" : "python");
  if (own === "go") return language === own && directoryOf(file) === directoryOf(path);
  if (holdsTests) return file === path;
  return language === own && (baseName(path) !== "conftest.py" || isWithin(file, directoryOf(path)));
}

function droppedBy({ before, after }: HarnessFile, tests: Test[]): Test[] {
  const texts = newTexts(before, after);
  const byMarker = /keywords|(iter|closest)_markers?\(/.test(after);
  const isNamed = ({ name, suite, labels, location: { file } }: Test): boolean =>
    texts.some(
      (text) =>
        [name, ...suite, ...labels, baseName(file)].some(
          (word) => text.split(/::|\/|\[/).at(text.includes("[") ? -2 : -1) === word,
        ) ||
        (!byMarker && `${file}::${name}`.includes(text)),
    );
  // A text that is in no test's name may be in the id of a row.
  const picksRows = texts.length > 0 && !byMarker && /(?<!path)\.(name|nodeid)\b/.test(after) && !tests.some(isNamed);
  const named = tests.filter((test) => (picksRows ? test.rows.length > 0 || test.uncountedRows : isNamed(test)));
  // A list of names in another file may hold any test.
  const isListed = !byMarker && /\b(read_text|open)\(/.test(after);
  return named.length > 0 || (/\bif\b|return .*["']/.test(after) && !isListed) ? named : tests;
}

/** `survivors` ran before the change and seem to run after it. A device is reported once, on the first. */
export function harnessChangesOf(
  file: HarnessFile,
  survivors: Map<Test, Test>,
  declares: (name: string) => boolean,
): { disabled: Disabling[]; weakened: Weakening[] } {
  const { path, after } = file;
  const tests = [...survivors.keys()];
  const realCheckOf = (test?: Test): Check | undefined =>
    test && survivors.get(test)?.checks.find(({ strength }) => strength === "real");
  const found = { disabled: [] as Disabling[], weakened: [] as Weakening[] };
  for (const { device, match } of freshUses(file)) {
    // What a Python test file assigns as it loads stays so for the files after it.
    const spreads = PYTHON.test(path) && (device.does === "patches" || device.does === "overrides");
    const holdsTests = tests.some(({ location }) => location.file === path) || (file.declaresTests && !spreads);
    const under = tests.filter((test) => isUnder(path, holdsTests, test));
    const location = locator(path, after)(match.index);
    const name = match.groups?.name as string;
    if (device.does === "drops" || device.does === "hides") {
      const usesSnapshot = (test: Test): boolean =>
        test.language === "go" || test.checks.some(({ claim }) => claim === "snapshot");
      const [test] =
        device.does === "drops"
          ? droppedBy(file, under)
          : under.filter((each) => device.clause !== UPDATES || usesSnapshot(each));
      const clause = device.clause ?? "can be dropped or skipped by a hook";
      if (test) found.disabled.push({ test, cause: { location, clause } });
      continue;
    }
    const calls = ({ targets, language }: Test): boolean =>
      language === "go"
        ? declares(name)
        : targets.some((target) => target.name === name || stemOf(target.file) === stemOf(name));
    const test = under.find((each) => realCheckOf(each) && (device.does === "overrides" || calls(each)));
    const old = realCheckOf(test);
    const how = device.does === "patches" ? "patched" : "overridden";
    if (test && old) found.weakened.push({ test, old, how, was: name, location });
  }
  return found;
}
