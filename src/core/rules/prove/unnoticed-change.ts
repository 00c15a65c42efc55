import type { Detection } from "../../model/detector.js";
import type { UnnoticedChange } from "../../model/prove.js";
import type { ProveRule } from "./verdicts.js";

type PassingEdit = UnnoticedChange["edits"][number];

const DOUBTS = {
  "stale-build": " The tests run a build that is older than this file, so build it again first.",
  "other-tests": " A test that crucible could not run or follow may still notice.",
};

function clauseOf({ before, after, executed }: PassingEdit): string {
  return `\`${before}\` becomes \`${after}\`${executed ? "" : ", which no test evaluates"}`;
}

function placeOf({ file, line, column }: Detection["location"]): Detection["location"] {
  return { file, line, column };
}

function detectionsOf({ function: changed, tests, change, edits, doubt }: UnnoticedChange): Detection[] {
  const { name } = changed;
  const [smallest] = edits;
  const detection = (at: Detection["location"], message: string, fix: string): Detection[] => [
    {
      location: placeOf(at),
      key: name,
      message: message + (doubt ? DOUBTS[doubt] : ""),
      fix,
      evidence: edits.filter((edit) => edit !== at).map((edit) => ({ location: placeOf(edit), note: clauseOf(edit) })),
    },
  ];
  const running = tests === 1 ? "The test that runs it passes" : `All ${tests} tests that run it pass`;
  if (tests === 0) {
    return detection(
      changed,
      `\`${name}\` changed, and no test runs it.`,
      "Add a test that calls it and checks the result.",
    );
  }
  if (change) {
    const message = `\`${name}\` changed, and no test checks it. ${running} when it ${change}.`;
    return detection(changed, message, "Assert its result, or its effect, in one of those tests.");
  }
  if (!smallest) return [];
  const message = `\`${name}\` changed, and a part of the change is not checked. ${running} when ${clauseOf(smallest)}.`;
  return detection(smallest, message, "Add a test with an input for which the two versions give different results.");
}

export const UNNOTICED_CHANGE: ProveRule<UnnoticedChange[]> = {
  id: "unnoticed-change",
  severity: "warning",
  summary: "a changed function or condition can be broken, and no test fails",
  examines: "changed functions",
  page: {
    why: "New code is safe from later mistakes only if some test fails when it is wrong.",
    firesWhen:
      "`crucible prove --since` broke a changed function, or a changed condition or operator in it, and every test passed. It also fires when no test runs the function. The finding shows the smallest edit that gets through. Some edits, such as `<` to `<=`, may not change what the code does, so this rule is a warning.",
    silentOn:
      "The rule does not report code that the change left alone, or a function that was only moved or formatted. A crash or a timeout counts as noticed. It does not report a function that runs while a module loads, or one that crucible cannot break.",
  },
  detect: (changes) => ({ examined: changes.length, detections: changes.flatMap(detectionsOf) }),
};
