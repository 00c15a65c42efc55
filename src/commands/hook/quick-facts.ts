import { languageOf } from "../../core/base/paths.js";
import { emptyContext } from "../../core/events/context.js";
import { writtenLines } from "../../core/events/events.js";
import type { Facts } from "../../core/model/detector.js";
import type { FileEvent } from "../../core/model/events.js";
import type { TestFile } from "../../core/model/facts.js";
import type { LanguageId, Snapshot } from "../../core/model/snapshot.js";
import { openExaminers, type Settings } from "../../engine/pipeline/examiner.js";

/** Most edits bear on tests alone, and are judged without reading CI, coverage settings and manifests. */

const SETTINGS_IN_CODE = /(config|conf|rc|conftest|setup)\.[\w.]+$/;
/** Gates, markers, coverage pragmas and Go's TestMain, which mean something only beside those. */
const BEARS_ON_RUNS =
  /\benv\b|environ|[gG]etenv|LookupEnv|go:build|\+build|cfg(_attr)?\(.*feature|#\[.*ignore|Short\(|mark\.(?!parametrize|asyncio)|(istanbul|[cv]8|node:coverage) (ignore|disable)|no ?cover|coverage\(off|tarpaulin|TestMain|\.Run\(\)|os\.Exit/;

export function bearsOnlyOnTests({ file, before = "", content = "", written }: FileEvent): boolean {
  const [old, next] = [before.split("\n"), content.split("\n")];
  const changed = [
    ...written.map((line) => next[line - 1]),
    ...writtenLines(content, before).map((line) => old[line - 1]),
  ];
  return (
    languageOf(file) !== undefined &&
    !SETTINGS_IN_CODE.test(file) &&
    !changed.some((line) => BEARS_ON_RUNS.test(line as string))
  );
}

export async function testFactsOf(snapshot: Snapshot, paths: string[], settings: Settings): Promise<Facts> {
  const examiners = openExaminers(snapshot, { ...settings, compared: true });
  const files: TestFile[] = [];
  for (const path of paths) {
    const examiner = await examiners(languageOf(path) as LanguageId);
    if (examiner.holdsTests(path)) files.push(examiner.examine(path));
  }
  return { ...emptyContext(), files, tests: files.flatMap(({ tests }) => tests) };
}
