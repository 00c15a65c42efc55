import type { Change } from "../../change/model.js";
import { orAllow } from "../../change/wording.js";
import type { Detection, Rule } from "../../model/detector.js";
import { LANGUAGES, newFeature } from "./samples.js";

const GAINS = { function: "is new", branch: "gained a branch", other: "was edited" };

function word({ unit, gains, reached }: Change["code"]["edits"][number]): Detection {
  const title = [unit.owner, unit.name].filter(Boolean).join(".");
  const tests =
    reached === "owner"
      ? "no added or changed test was seen to call it"
      : "no test that reaches it was added or changed";
  const mild = gains === "other" || reached === "owner";
  return {
    location: unit.location,
    message: `\`${title}\` ${GAINS[gains]}, and ${tests}. If the new behaviour is wrong, nothing says so.`,
    fix: `Add a test that fails without this change. ${mild ? "A refactoring needs none." : orAllow("untested-change")}`,
    mild,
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
    detections: code.edits.filter(({ reached }) => reached === "no" || reached === "owner").map(word),
  }),
  page: {
    why: "A suite stays green when code is added that it never calls. The change looks tested because the old tests pass.",
    firesWhen:
      "Production code gains a function or a branch, and no added or changed test reaches it, directly or through other functions. Calls are followed by name, which errs towards finding a way. It is a warning for any other edit to behaviour, for a function that was extracted from others, and for a method when a changed test uses its class.",
    silentOn:
      "Comments, formatting, types, imports, renames and moves; generated code, examples and scripts. A change that comes with new test data, snapshots or a test that drives the program from outside, since what those reach is not known.",
  },
  samples: LANGUAGES.map((language) => newFeature(language, "")),
};
