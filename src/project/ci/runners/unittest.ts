import type { Filter } from "../../../core/model/ci.js";
import { Arguments } from "../../../shell/arguments.js";
import { RUNNERS } from "../../../shell/runners.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, resolvePath } from "../../../shell/survey.js";
import { anyOf, optionsOf, recordRun, selectAny, UNKNOWN, under } from "./run.js";

/** A module or package may load any tests, so a name only says which tests surely run. */
function namedFilter({ directory }: Call, name: string): Filter {
  const stem = resolvePath(directory, /\.py$|\//.test(name) ? name : name.replaceAll(".", "/"));
  return anyOf([under(stem), under(`${stem}.py`), UNKNOWN]);
}

export function runUnittest(call: Call, words: string[]): Status {
  const args = new Arguments(words, RUNNERS.unittest);
  const [first, second] = args.operands;
  const discovers = first === undefined || first === "discover";
  const start = resolvePath(call.directory, args.last("-s --start-directory") ?? second ?? ".");
  const chosen = discovers
    ? [call.survey.isFolder(start) ? under(start) : UNKNOWN]
    : args.operands.map((name) => namedFilter(call, name));
  return recordRun(call, "python", {
    scope: anyOf([under(call.directory), ...chosen]),
    selections: [
      ...selectAny(chosen, `only discovers tests in \`${brief(start)}\``),
      ...selectAny(args.has("-k") ? [UNKNOWN] : [], ""),
    ],
    options: optionsOf(args),
  });
}
