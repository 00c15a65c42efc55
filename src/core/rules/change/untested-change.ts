import type { Change } from "../../change/model.js";
import { orAllow } from "../../change/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import { LANGUAGES, newFeature } from "./samples.js";

const GAINS = {
  function: "is new",
  branch: "gained a branch",
  guard: "gained a check or fallback",
  other: "was edited",
};

/** A project that adds tests in at least this share of its commits to production code expects them. */
const EXPECTS_TESTS = 0.9;

type Code = Change["code"];

/** Why the project may not want a test for this, as a sentence. */
function leewayFor({ standing }: Code["edits"][number], { habit, edits }: Code): string | undefined {
  if (edits.some(({ gains, reached }) => reached === "yes" && /^(function|branch)$/.test(gains)))
    return "A changed test may reach other new code in this change.";
  const kind = standing();
  if (kind === "untested") return "No earlier test was seen to reach it either.";
  if (kind === "helper") return "Earlier tests may reach it through its callers.";
  const { tested = 0, total = 0 } = habit?.() ?? {};
  return tested < total * EXPECTS_TESTS
    ? `Only ${tested} of the last ${total} commits to production code came with tests.`
    : undefined;
}

function word(edit: Code["edits"][number], code: Code): Detection {
  const { unit, gains, reached } = edit;
  const name = unit.name === "constructor" && unit.location.file.endsWith(".py") ? "__init__" : unit.name;
  const title = [unit.owner, name].filter(Boolean).join(".");
  const tests = `no added or changed test was seen to ${reached === "owner" ? "call" : "reach"} it`;
  const isMinor = gains === "other" || gains === "guard" || reached === "owner";
  const leeway = isMinor ? undefined : leewayFor(edit, code);
  return {
    location: unit.location,
    message: `\`${title}\` ${GAINS[gains]}, and ${tests}.${leeway ? ` ${leeway}` : ""}`,
    fix: `Add a test that fails without this change. ${isMinor || leeway ? "A refactoring needs none." : orAllow("untested-change")}`,
    mild: isMinor || leeway !== undefined,
    modest: leeway !== undefined,
    key: title,
  };
}

export const untestedChange: Rule<Change> = {
  id: "untested-change",
  severity: "error",
  summary: "new behaviour with no added or changed test that reaches it",
  examines: "functions in changed files",
  detect: ({ code }) => ({
    examined: code.compared,
    detections: code.edits
      .filter(({ reached }) => reached === "no" || reached === "owner")
      .map((edit) => word(edit, code)),
  }),
  page: {
    why: "A suite stays green when code is added that it never calls. The change looks tested because the old tests pass.",
    firesWhen:
      "Production code gains a function or a branch, and no added or changed test reaches it, directly or through other functions. Calls are followed by name, which errs towards finding a way.\n\nIt is an error only where the project expects tests: the code around it has some, none of the new code in the change has any, and at least nine in ten of the last 20 commits to production code changed tests too. Otherwise it is a warning, and so it is for a new function that tested code calls. `strict` makes these errors.\n\nIt is always a warning for a branch that only checks its input, falls back or gives up, for any other edit to behaviour, for a function that was extracted from others, and for a method when a changed test uses its class.",
    silentOn:
      "Comments, formatting, types, imports, renames and moves; generated code, examples and scripts. A change that comes with new test data, snapshots or a test that drives the program from outside, since what those reach is not known.",
  },
  samples: LANGUAGES.map((language) => newFeature(language, "")),
};
