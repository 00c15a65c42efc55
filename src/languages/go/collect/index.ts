import { isOwnFile } from "../../../core/base/file-kinds.js";
import { locator } from "../../../core/base/lines.js";
import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Requirement, Uncollected } from "../../../core/model/facts.js";
import type { FileCollection } from "../../../core/model/workspace.js";
import type { GoModules } from "../config/modules.js";
import { isHidden, isTestFile, type Packages } from "../resolve/packages.js";
import { isPlatformFile, readBuildConstraint } from "../scan/constraints.js";

export const IMPORTS_GINKGO = /"github\.com\/[\w-]+\/ginkgo(?:\/v2)?(?:\/dsl\/\w+|\/extensions\/table)?"/;

/** A name that was probably meant to end in `_test.go`. */
export function isMisnamed(path: string): boolean {
  return !isTestFile(path) && /(?:[._-](?:tests?|Tests?|TESTS?|spec)|[a-z]Tests?|(?:^|\/)test_[^/]*)\.go$/.test(path);
}

/** The folders that `go test ./...` does not enter. It does test a package that is itself named vendor. */
const OUTSIDE_WILDCARD = /(^|\/)(testdata|[_.][^/]*|vendor\/[^/]+)\//;

function whyUncollected(packages: Packages, file: string): Uncollected | undefined {
  if (!isTestFile(file)) {
    return {
      why: `${baseName(file)} does not end in _test.go, so it is compiled as production code`,
      fix: "Rename the file so that it ends in _test.go.",
    };
  }
  if (isHidden(file)) {
    return {
      why: `go test ignores a file whose name starts with "${baseName(file)[0]}"`,
      fix: "Rename the file, or delete it.",
    };
  }
  const text = packages.text(file);
  if (readBuildConstraint(text)?.ignored) {
    return {
      why: "the build constraint `ignore` keeps the file out of every build",
      fix: "Remove the constraint, or delete the file.",
    };
  }
  const hasEntry = (sibling: string): boolean =>
    isTestFile(sibling) && packages.outline(sibling).functions.some(({ name }) => name.startsWith("Test"));
  if (IMPORTS_GINKGO.test(text) && !packages.filesIn(directoryOf(file)).some(hasEntry)) {
    return { why: "no test in the package calls RunSpecs", fix: "Run `ginkgo bootstrap` in the package's folder." };
  }
  return undefined;
}

export function collectionOf(packages: Packages, modules: GoModules, file: string): FileCollection {
  const text = packages.text(file);
  const constraint = readBuildConstraint(text);
  const requirements: Requirement[] = [];
  if (constraint && !constraint.ignored) {
    requirements.push({
      runsIf: constraint.condition,
      usual: constraint.usual,
      location: locator(file, text.slice(0, constraint.at))(constraint.at),
    });
  }
  if (isPlatformFile(file)) requirements.push({ runsIf: { is: "unknown" }, location: { file, line: 1, column: 1 } });
  const directory = modules.moduleOf(file)?.directory;
  const config = directory === undefined ? undefined : joinPath(directory, "go.mod");
  const uncollected = whyUncollected(packages, file);
  const isSetAside = !isOwnFile(file) && OUTSIDE_WILDCARD.test(file);
  return {
    runner: "go",
    placements: directory === undefined || uncollected || isSetAside ? [] : [{ runner: "go", directory, config }],
    uncollected,
    requirements,
    configs: config ? [config] : [],
  };
}
