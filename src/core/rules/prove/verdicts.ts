import type { Detection, Detector } from "../../model/detector.js";
import type { Verdict } from "../../model/prove.js";

export type ProveRule<Input = Verdict[]> = Detector<Input> & {
  examines: string;
  page: { why: string; firesWhen: string; silentOn: string };
};

/** A test that claims little gets the warning that the audit gives it. */
function severityOf({
  test: { checks, grounds, language, name },
  lenient,
}: Verdict): Pick<Detection, "mild" | "modest"> {
  // A Go example is documentation first.
  if (language === "go" && name.startsWith("Example")) return { mild: true };
  if (checks.length > 0 && checks.every(({ claim, negated }) => claim === "throws" && negated)) return { mild: true };
  return grounds?.modesty || lenient ? { mild: true, modest: true } : {};
}

/** For a rule about what happened on broken code. `describe` is given the verdicts that `accuses` picks. */
export function eachVerdict(
  accuses: (verdict: Verdict) => boolean,
  describe: (verdict: Verdict) => Omit<Detection, "location" | "test">,
): ProveRule["detect"] {
  return (verdicts) => ({
    examined: verdicts.filter(({ outcome, quick }) => outcome !== "inconclusive" && !quick).length,
    detections: verdicts.filter(accuses).map((verdict) => ({
      location: verdict.test.location,
      test: verdict.test,
      ...severityOf(verdict),
      ...describe(verdict),
    })),
  });
}
