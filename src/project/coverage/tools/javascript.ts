import type { Survey } from "../survey.js";
import { readNyc } from "./nyc.js";

export async function readJavaScriptTools(survey: Survey): Promise<void> {
  const configs = survey.named(/^package\.json$|(jest|vite(st)?)[\w.-]*\.([cm]?[jt]s|json)$/);
  const asked = survey
    .invocations(/^(jest|vitest)$/)
    .some(({ args }) => args.some((word) => /overage[A-Z.]/.test(word)));
  // A configuration may take its coverage settings from a file that it imports.
  const setsCoverage = /overage(From|Path|Threshold)|\bcoverage["']?\s*[:,]\s*[^"\s]|(from |require\()["']\.|"preset"/;
  if (asked || configs.some((file) => /json$|conf/.test(file) && survey.mentions(file, setsCoverage))) {
    (await import("./jest-vitest.js")).readJestAndVitest(survey);
  }
  await readNyc(survey);
}
