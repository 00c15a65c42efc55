import { describe, expect, it, onTestFinished, vi } from "vitest";
import { UsageError } from "../../src/core/base/errors.js";
import { exitStatusOf } from "../../src/core/findings/build-report.js";
import { audit } from "../support/audit.js";
import { CASE_NAMES, readCase } from "../support/cases.js";
import { generate, LANGUAGES, LAYOUTS } from "../support/generate.js";
import { damage, random, seeds } from "../support/random.js";
import { rendered, reportOn } from "../support/report.js";
import { crucible, folder } from "../support/repository.js";

const NO_LIMIT = { timeout: process.env.CRUCIBLE_FUZZ ? 0 : undefined };

function statusFor({ examined, findings }) {
  if (examined.tests === 0) return 2;
  return findings.some(({ severity }) => severity === "error") ? 1 : 0;
}

/** What is wrong with the way the audit ends, if anything. */
async function faultIn(files, options) {
  try {
    const report = await reportOn(files, options);
    const printed = JSON.parse(await rendered("json", report, files));
    if (exitStatusOf(report) !== statusFor(printed)) return "the status does not match the report";
    const misplaced = printed.findings.find(({ file, line, column }) => !(file in files && line >= 1 && column >= 1));
    return misplaced && `${misplaced.rule} has no place`;
  } catch (error) {
    return error instanceof UsageError ? undefined : error.stack.split("\n", 4).join("\n");
  }
}

async function faultsOver(count, inputOf) {
  const faults = [];
  for (const seed of seeds(count)) {
    const { files, path, options } = inputOf(seed);
    const fault = await faultIn(files, options);
    if (fault) faults.push({ seed, path, fault });
  }
  return faults;
}

it("notices a fault inside the flow engine, so that the tests below would too", async () => {
  const { files, path } = generate("python", 1);
  const broken = vi.spyOn(Array.prototype, "toReversed").mockImplementation(() => {
    throw new TypeError("injected");
  });
  onTestFinished(() => broken.mockRestore());
  expect(await faultIn(files)).toContain(`TypeError: injected (while examining ${path})`);
});

describe.each(LANGUAGES)("generated %s", (language) => {
  it("is read whole, and judged alike however it is laid out", NO_LIMIT, async () => {
    const seen = new Set();
    for (const seed of seeds(50)) {
      const { files, names } = generate(language, seed);
      const { verdicts } = await audit(files);
      expect(Object.keys(verdicts), `seed ${seed}`).toEqual(names.map((name) => expect.stringContaining(name)));
      for (const verdict of Object.values(verdicts)) seen.add(verdict);
      for (const [name, layout] of Object.entries(LAYOUTS).slice(1)) {
        const laidOut = await audit(generate(language, seed, layout).files);
        expect(laidOut.verdicts, `seed ${seed}, ${name}`).toEqual(verdicts);
      }
    }
    expect([...seen]).toEqual(expect.arrayContaining(["real", "no-assertion", "inert-assertion"]));
  });

  it("ends in a report when it is damaged", NO_LIMIT, async () => {
    const faults = await faultsOver(100, (seed) => {
      const { files, path, text } = generate(language, seed);
      return { path, files: { ...files, [path]: damage(text, random(seed)) } };
    });
    expect(faults).toEqual([]);
  });
});

it("gives valid JSON and the matching status for 400 files, half of them damaged", () => {
  const files = {};
  for (const language of LANGUAGES) {
    for (let seed = 0; seed < 100; seed++) {
      const made = generate(language, seed);
      Object.assign(files, made.files, seed % 2 === 1 && { [made.path]: damage(made.text, random(seed)) });
    }
  }
  const { status, stdout, stderr } = crucible(folder(files), ["audit", "--format", "json", "--no-cache"]);
  const report = JSON.parse(stdout);
  expect([status, statusFor(report), stderr]).toEqual([1, 1, ""]);
  expect(report.examined.files).toBeGreaterThan(380);
});

it(
  "ends in a report when any file of a sample repository is damaged, CI and settings above all",
  NO_LIMIT,
  async () => {
    const faults = await faultsOver(500, (seed) => {
      const choices = random(seed);
      const name = choices.pick(CASE_NAMES);
      const { files } = readCase(name);
      const settings = Object.keys(files).filter((path) => /config|\.(ya?ml|toml|ini|cfg|sh)$|file$|rc$/.test(path));
      const path = choices.pick([...settings, ...settings, ...Object.keys(files)]);
      return { path: `${name} ${path}`, files: { ...files, [path]: damage(files[path], choices) } };
    });
    expect(faults).toEqual([]);
  },
);

const REPORTS = [
  "TN:\nSF:fare.js\nDA:1,1\nDA:2,0\nend_of_record\n",
  '<coverage><sources><source>.</source></sources><packages><package><classes><class filename="fare.js"><lines><line number="1" hits="1"/></lines></class></classes></package></packages></coverage>',
  '{"fare.js": {"path": "fare.js", "statementMap": {"0": {"start": {"line": 1}, "end": {"line": 2}}}, "s": {"0": 1}}}',
  '{"meta": {"version": "7"}, "files": {"fare.js": {"executed_lines": [1], "missing_lines": [2]}}}',
  "mode: set\nfare.js:1.1,2.2 1 1\n",
];
const SETTINGS = JSON.stringify(
  {
    ignore: ["old/**"],
    rules: { tautology: "off" },
    overrides: [{ paths: ["tests"], rules: { "no-assertion": "warning" } }],
  },
  null,
  1,
);

it("ends in a report or a plain refusal when a coverage report or crucible.json is damaged", NO_LIMIT, async () => {
  const { files } = generate("javascript", 1);
  const faults = await faultsOver(200, (seed) => {
    const choices = random(seed);
    if (seed % 4 === 0)
      return { path: "crucible.json", files: { ...files, "crucible.json": damage(SETTINGS, choices) } };
    const text = damage(choices.pick(REPORTS), choices);
    return { path: text, files, options: { coverage: { reports: [{ name: "report", text }], floors: {}, root: "" } } };
  });
  expect(faults).toEqual([]);
});
