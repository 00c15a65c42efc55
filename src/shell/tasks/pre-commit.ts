import { directoryOf } from "../../core/base/paths.js";
import { variableIn } from "../../core/ci/words.js";
import { listOf, stringsOf, valueAt } from "../../repo/formats/document.js";
import { Arguments } from "../arguments.js";
import { runCommand } from "../programs/dispatch.js";
import { testsStartedBy } from "../programs/opaque.js";
import type { Status } from "../status.js";
import { type Call, running } from "../survey.js";
import { splitWords } from "../words.js";

const VALUED = "-c --config --hook-stage --from-ref --to-ref -s --source -o --origin --color";

/** The hooks of `pre-commit run` that start tests. The others are linters, whatever they run. */
export function runPreCommit(call: Call, words: string[]): Status {
  const args = new Arguments(words, { valued: VALUED });
  const [command = "run", chosen] = args.operands;
  const file = call.survey.findUp(call.directory, args.last("-c --config") ?? ".pre-commit-config.yaml");
  const config = command === "run" && file ? call.survey.document(file) : undefined;
  if (!config) return [];
  const stageOf = (name: string): string => name.replace(/^pre-/, "");
  const stage = stageOf(args.last("--hook-stage") ?? "pre-commit");
  const skipped = (variableIn(call.environment, "SKIP") ?? "").split(/\s*,\s*/);
  const inRoot = { ...call, directory: directoryOf(config.file) };
  return listOf(valueAt(config.data, "repos")).flatMap((repo, at) =>
    listOf(valueAt(repo, "hooks")).flatMap((hook, index) => {
      const [id = "", entry = ""] = ["id", "entry"].map((key) => stringsOf(valueAt(hook, key))[0]);
      const stages = stringsOf(valueAt(hook, "stages") ?? valueAt(config.data, "default_stages") ?? stage);
      const runs = (chosen ?? id) === id && !skipped.includes(id) && stages.map(stageOf).includes(stage);
      if (!runs || testsStartedBy(entry)?.length === 0) return [];
      const argv = [...splitWords(entry), ...stringsOf(valueAt(hook, "args"))];
      call.survey.configs.add(config.file);
      return runCommand(running(inRoot, config.locate(["repos", at, "hooks", index, "entry"]), argv), argv);
    }),
  );
}
