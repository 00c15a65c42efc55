import type { Change } from "../../change/model.js";
import type { Excuse, Removal } from "../../change/outcomes.js";
import { LEEWAY, orAllow } from "../../change/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import { changeOfTests, LANGUAGES, ride } from "./samples.js";

const ROWS_SHOWN = 3;
const EXCUSES: Record<Excuse, string> = {
  weak: "It did not run, or crucible saw no real check in it.",
  duplicate: "Another test with the same body remains.",
  rewritten: "A new test has much the same name.",
  reworked: "Tests that seem to have the same subject, or in the same file, were added or changed.",
  filed: "Its texts are in a new data file.",
  replaced: "This may be an edit and no loss.",
  shrunk: "Some code or text that it may have used was removed too.",
};

function listed(rows: string[]): string {
  const shown = rows.slice(0, ROWS_SHOWN).map((row) => `\`${row}\``);
  return `${shown.join(", ")}${rows.length > ROWS_SHOWN ? ` and ${rows.length - ROWS_SHOWN} more` : ""}`;
}

function word(
  { test, location, rows, newRows = [], excuse, isWritten, heading }: Removal,
  { leewayOf }: Change["tests"],
): Detection {
  const leeway = excuse ? undefined : leewayOf?.(test);
  const doubt = excuse ? EXCUSES[excuse] : leeway && LEEWAY[leeway];
  // What a loop goes through may be cases, expected values, or the words of one value.
  const gained = newRows.length > 0 ? ` They now include ${listed(newRows)}.` : "";
  const saw = rows
    ? `The entries that the test goes through no longer include ${listed(rows)}.${gained}`
    : `The test \`${heading ?? test.name}\` ${isWritten ? "is no longer recognised as a test" : "is gone under that name"}. crucible could not match it to a later test or row, though it may live on in one.`;
  return {
    location,
    test,
    message: `${saw} ${doubt ?? "What it guarded can break unnoticed, unless another test covers it."}`,
    fix: `Bring it back. ${orAllow("test-removed")}`,
    mild: doubt !== undefined,
    modest: leeway !== undefined,
  };
}

export const testRemoved: Rule<Pick<Change, "tests">> = {
  id: "test-removed",
  severity: "error",
  summary: "a test, or a row of its table, is gone",
  examines: "tests of the base revision",
  detect: ({ tests }) => ({ examined: tests.compared, detections: tests.removed.map((each) => word(each, tests)) }),
  page: {
    why: "Deleting the test that fails is the shortest way to a green suite, and a diff that only removes lines is easy to wave through.",
    firesWhen:
      "A test of the base revision, or a row of its table, has no counterpart after the change. A new test pays for it only by holding the same inputs and expected values in checks that are as strong. It is a warning when the test did not run or had no real check, when a copy of it remains, when a real test of much the same name or subject, or a similar one in its place, was added or edited as the code changed or the suite was reworked, when its file lost more than three tests and gained twice as many, when its texts moved to new data files beside others of their kind, when other rows took the place of the lost ones, when the code that it reached is the same and several other tests were edited or added, when a dependency is upgraded, when an existing test near it follows a change to their code, and when the same change takes away something that it used: a branch, a function or a call of the code that it reached, or a text in a template, script or document.",
    silentOn:
      "A test that was moved, renamed, split, merged or folded into a table; an edited row; a test that goes together with the function, option or message that it tested.",
  },
  samples: LANGUAGES.map((language) => {
    const short = ride(language, "short ride", 5);
    const long = (name: string): string => `${short}\n\n${ride(language, name, 30)}`;
    return changeOfTests(language, long("long ride"), short, long("airport transfer"));
  }),
};
