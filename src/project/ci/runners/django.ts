import { joinPath } from "../../../core/base/paths.js";
import { isResolved } from "../../../core/ci/words.js";
import type { Filter } from "../../../core/model/ci.js";
import { escapeRegex } from "../../../repo/globs.js";
import { exactly } from "../../../shell/patterns.js";
import { argumentsOf } from "../../../shell/runners.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, resolvePath, type Survey } from "../../../shell/survey.js";
import { anyOf, optionsOf, recordRun, rejectAny, selectAny, UNKNOWN, under } from "./run.js";

const LOADS_OTHERS =
  /\bload_tests\b|^from .* import \*|^from \S*test\S* import (?<!^from (django|unittest|rest_framework)\S* import )/m;
const TAGGED = /^[ \t]*@(?:\w+\.)*tag\(([^()]*)\)\s*(?:@.*\s*)*?(?:async +)?(class|def) +(\w+)/gm;

/** A label is a folder, or the dotted name of a package, a module, a class or a method. */
function labelFilter({ survey, directory }: Call, label: string): Filter {
  const parts = label.includes("/") ? [label] : label.split(".");
  for (let length = parts.length; length > 0; length--) {
    const stem = resolvePath(directory, parts.slice(0, length).join("/") || ".");
    const names = parts.slice(length).filter(Boolean);
    if (survey.isFolder(stem) && names.length === 0) {
      const mayLoad = LOADS_OTHERS.test(survey.text(joinPath(stem, "__init__.py")) ?? "");
      return anyOf([under(stem), ...(mayLoad ? [UNKNOWN] : [])]);
    }
    const text = survey.text(`${stem}.py`);
    if (text === undefined) continue;
    // A class may inherit its tests from any other, so only the method's name is compared.
    const method: Filter[] = names[1] ? [{ is: "name", pattern: exactly(names[1]) }] : [];
    return { is: "all", of: [anyOf([under(`${stem}.py`), ...(LOADS_OTHERS.test(text) ? [UNKNOWN] : [])]), ...method] };
  }
  return UNKNOWN;
}

function tagFilter(survey: Survey, tag: string): Filter {
  const sources = survey.named(/\.py$/).map((file) => ({ file, text: survey.text(file) ?? "" }));
  if (!isResolved(tag) || sources.some(({ text }) => /^\s*TEST_RUNNER\b/m.test(text))) return UNKNOWN;
  const filters = sources.flatMap(({ file, text }): Filter[] => {
    const uses = [...text.matchAll(TAGGED)];
    const mayTag = /import .*\btag\b/.test(text) && /django\.test/.test(text);
    if (mayTag && text.match(/\btag\(/g)?.length !== (uses.length || undefined)) return [UNKNOWN];
    return uses.flatMap(([, list = "", kind, name = ""]) => {
      if (/[^\s,]/.test(list.replace(/"[^"]*"|'[^']*'/g, ""))) return UNKNOWN;
      if (!list.includes(`"${tag}"`) && !list.includes(`'${tag}'`)) return [];
      const tagged: Filter = {
        is: "all",
        of: [under(file), { is: "title", pattern: `(^| )${escapeRegex(name)}( |$)` }],
      };
      // A class passes its tags on to its heirs, and to the tests that it inherits.
      const heir = new RegExp(`class \\w+\\([^)]*\\b${name}\\b|class ${name}\\((?![\\w.]*TestCase\\))`);
      if (kind === "class") return [tagged, ...(sources.some((other) => heir.test(other.text)) ? [UNKNOWN] : [])];
      return text.split(`def ${name}(`).length > 2 ? { is: "all", of: [tagged, UNKNOWN] } : tagged;
    });
  });
  return anyOf(filters);
}

export function runDjangoTests(call: Call, words: string[]): Status {
  const args = argumentsOf("django-admin", words);
  if (!args) return [];
  const tagged = (option: string): Filter[] => args.all(option).map((tag) => call.survey.remember(tagFilter, tag));
  const labels = args.operands.map((label) => labelFilter(call, label));
  return recordRun(call, "python", {
    scope: anyOf([under(call.directory), ...labels]),
    selections: args.has("--testrunner")
      ? selectAny([UNKNOWN], "")
      : [
          ...selectAny(labels, `only runs \`${brief(args.operands.join(" "))}\``),
          ...selectAny(tagged("--tag"), `only runs tests with the tag \`${brief(args.all("--tag").join(", "))}\``),
          ...rejectAny(tagged("--exclude-tag"), "leaves it out with `--exclude-tag`"),
          ...selectAny(args.has("-k") ? [UNKNOWN] : [], ""),
        ],
    options: optionsOf(args),
  });
}
