import type { Snapshot } from "../../core/model/snapshot.js";
import type { FileCollection, Role, Workspace } from "../../core/model/workspace.js";
import { lazy, memoize } from "../../core/text/memo.js";
import { ancestorsOf, isSampleInput, isTestPath, isWithin, joinPath } from "../../core/text/paths.js";
import { openDeclarations } from "./collect/declarations.js";
import { matchesName, matchesPath } from "./collect/patterns.js";
import { openReach } from "./collect/reach.js";
import { FIXTURE_APIS } from "./libraries/index.js";
import { openSources } from "./sources.js";

const USES_TEST_LIBRARY =
  /^(import|from) +(_?pytest|unittest|mock|hypothesis|(django|rest_framework)\.test|(numpy|pandas|torch)\._?testing|assertpy|hamcrest|testtools|nose)\b/m;
const DEFINITION = /\bdef[ \t]+([^\s([]+)/g;
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];
const MOST_METHOD_HOMES = 4;

export function openWorkspace(snapshot: Snapshot): Workspace {
  const sources = openSources(snapshot);
  const reachOf = openReach(sources);
  const declarations = openDeclarations(sources, reachOf);
  const isNamedAsTest = (file: string): boolean => matchesPath(file, sources.config(file).pythonFiles);

  function definesTests(file: string): boolean {
    const patterns = ["test", "runTest", ...sources.config(file).pythonFunctions];
    for (const [, name] of sources.text(file).matchAll(DEFINITION))
      if (matchesName(name as string, patterns)) return true;
    return false;
  }

  const role = memoize((id): Role => {
    if (isTestPath(id) || isTestPath(`${id}/`) || USES_TEST_LIBRARY.test(sources.text(id))) return "support";
    return isNamedAsTest(id) && definesTests(id) ? "support" : "production";
  });

  const methodHomes = lazy(() => {
    const homes = new Map<string, string[]>();
    for (const file of sources.files()) {
      for (const [, name = ""] of sources.text(file).matchAll(/^[ \t]+(?:async +)?def +(\w+)/gm)) {
        const files = homes.get(name);
        if (!files) homes.set(name, [file]);
        else if (files.at(-1) !== file) files.push(file);
      }
    }
    return homes;
  });

  function collection(file: string): FileCollection {
    const { runner, missed } = reachOf(file);
    const config = sources.config(file);
    const project = ancestorsOf(file).find((folder) => MANIFESTS.some((name) => snapshot.has(joinPath(folder, name))));
    const directory = config.file ? config.directory : (project ?? "");
    return {
      runner,
      placements: missed ? [] : [{ runner, directory, config: config.file }],
      configs: config.file ? [config.file] : [],
    };
  }

  return {
    testFiles: (within) =>
      (within ?? sources.files()).filter((file) => {
        if (!file.endsWith(".py") || isSampleInput(file)) return false;
        return (isTestPath(file) && isNamedAsTest(file)) || (role(file) === "support" && definesTests(file));
      }),
    load: sources.load,
    resolve: sources.resolve,
    role,
    fileOf: (id) => id,
    locate(id, name) {
      const module = sources.submodule(id, name);
      return module === undefined ? undefined : { module };
    },
    findMethod(name, from) {
      const folders = ancestorsOf(from);
      const distance = (file: string): number => folders.findIndex((folder) => isWithin(file, folder));
      return (methodHomes().get(name) ?? []).toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_METHOD_HOMES);
    },
    declarations: declarations.of,
    collection,
    provide(name, test, asker) {
      const api = FIXTURE_APIS.get(name);
      return declarations.fixtureFor(name, test, asker) ?? (api === undefined ? undefined : { api });
    },
    release: sources.release,
  };
}
