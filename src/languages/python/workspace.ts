import { isOwnSource, isTestPath } from "../../core/base/file-kinds.js";
import { lookUp } from "../../core/base/lookups.js";
import { lazy } from "../../core/base/memo.js";
import { ancestorsOf, isWithin, joinPath } from "../../core/base/paths.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import type { FileCollection, Workspace } from "../../core/model/workspace.js";
import { filesByName, MAX_METHOD_HOLDERS } from "../shared/methods.js";
import { openDeclarations } from "./collect/declarations.js";
import { MANIFESTS, openReach } from "./collect/reach.js";
import { matchesPath } from "./config/patterns.js";
import { FIXTURE_APIS, TEST_LIBRARY_SOURCES } from "./libraries/index.js";
import { definesTests } from "./resolve/role.js";
import { openSources } from "./resolve/sources.js";

const METHOD = /^[ \t]+(?:async +)?def +(\w+)/gm;

export function openWorkspace(snapshot: Snapshot): Workspace {
  const sources = openSources(snapshot);
  const reachOf = lookUp(snapshot, "python reach", openReach(sources));
  const declarations = openDeclarations(sources, reachOf);

  const methods = sources.scans("methods", (file) => [
    ...new Set(Array.from(sources.text(file).matchAll(METHOD), ([, name]) => name as string)),
  ]);
  const methodHomes = lazy(() => filesByName(methods()));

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
      (within ?? sources.files().filter(isOwnSource)).filter((file) => {
        if (!file.endsWith(".py")) return false;
        const config = sources.config(file);
        if (isTestPath(file) && matchesPath(file, config.pythonFiles)) return true;
        return sources.role(file) === "support" && definesTests(sources.text(file), config);
      }),
    load: sources.load,
    resolve: sources.resolve,
    role: sources.role,
    fileOf: (id) => id,
    locate(id, name) {
      const module = sources.submodule(id, name);
      return module === undefined ? undefined : { module };
    },
    findMethod(name, from) {
      const folders = ancestorsOf(from);
      const distance = (file: string): number => folders.findIndex((folder) => isWithin(file, folder));
      return (methodHomes().get(name) ?? []).toSorted((a, b) => distance(a) - distance(b)).slice(0, MAX_METHOD_HOLDERS);
    },
    definesTestLibrary: () => TEST_LIBRARY_SOURCES.some((path) => snapshot.has(path)),
    declarations: declarations.of,
    collection,
    provide(name, test, asker) {
      const api = FIXTURE_APIS.get(name);
      return declarations.fixtureFor(name, test, asker) ?? (api === undefined ? undefined : { api });
    },
    release: sources.release,
  };
}
