import { directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { isTable, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { listOf } from "../collect/collector.js";
import { jestProjects } from "../collect/jest.js";
import { runnerSetups, settingOf } from "../collect/setups.js";
import { vitestProjects } from "../collect/vitest.js";
import { ROOT, repositoryPath, settingAt } from "../config/index.js";
import { packagesOf } from "../config/packages.js";
import { mapSubpath } from "./subpaths.js";

/** The paths of the repository that a bare specifier may stand for. */
export type Alias = (specifier: string) => string[];

const MAX_EXTENDS = 8;

interface PathOptions {
  baseUrl?: string;
  paths?: { table: unknown; directory: string };
}

function pathOptions(snapshot: Snapshot, file: string, depth = 0): PathOptions {
  const { data } = packagesOf(snapshot).document(file);
  const directory = directoryOf(file);
  const options: PathOptions = {};
  for (const parent of depth < MAX_EXTENDS ? stringsOf(valueAt(data, "extends")) : []) {
    const extended = [parent, `${parent}.json`]
      .map((path) => joinPath(directory, path))
      .find((path) => snapshot.has(path));
    if (extended) Object.assign(options, pathOptions(snapshot, extended, depth + 1));
  }
  const [baseUrl] = stringsOf(valueAt(data, "compilerOptions", "baseUrl"));
  const table = valueAt(data, "compilerOptions", "paths");
  if (baseUrl !== undefined) options.baseUrl = joinPath(directory, baseUrl);
  if (table) options.paths = { table, directory };
  return options;
}

/** `paths` and `baseUrl` of the TypeScript configurations in one folder. */
export function compilerAliases(snapshot: Snapshot, directory: string): Alias[] {
  return (packagesOf(snapshot).compilerConfigs.get(directory) ?? []).map((file): Alias => {
    const { baseUrl, paths } = pathOptions(snapshot, file);
    return (specifier) => [
      ...mapSubpath(paths?.table, specifier).map((target) => joinPath(baseUrl ?? paths?.directory ?? "", target)),
      ...(baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)]),
    ];
  });
}

function viteAlias(setting: unknown, directory: string): Alias {
  const entries = isTable(setting)
    ? Object.entries(setting)
    : listOf(setting).map((entry) => [valueAt(entry, "find"), valueAt(entry, "replacement")]);
  return (specifier) =>
    entries.flatMap(([find, replacement]) => {
      const byPrefix =
        typeof find === "string" && (specifier === find || specifier.startsWith(find.replace(/\/?$/, "/")));
      const matches = byPrefix || (find instanceof RegExp && specifier.search(find) >= 0);
      if (!matches || typeof replacement !== "string") return [];
      return [
        repositoryPath(
          specifier.replace(find as string | RegExp, byPrefix ? `${replacement}/` : replacement),
          directory,
        ),
      ];
    });
}

function jestAlias(mapper: unknown, searched: unknown[], rootDir: string): Alias {
  const place = (path: string): string => repositoryPath(path.replace("<rootDir>", `${ROOT}/${rootDir}/`), rootDir);
  const rules = Object.entries(isTable(mapper) ? mapper : {}).flatMap(([pattern, targets]) => {
    try {
      return [{ pattern: new RegExp(pattern), targets: stringsOf(targets).filter((target) => /^[<./]/.test(target)) }];
    } catch {
      return [];
    }
  });
  return (specifier) => [
    ...rules.flatMap(({ pattern, targets }) => {
      const match = pattern.exec(specifier);
      return match
        ? targets.map((target) => place(target.replace(/\$(\d+)/g, (_, group) => match[Number(group)] ?? "")))
        : [];
    }),
    ...stringsOf(searched).map((folder) => joinPath(place(folder), specifier)),
  ];
}

/** Vite's `alias` and jest's `moduleNameMapper`, by the folder that they hold in. */
export function runnerAliases(snapshot: Snapshot): { directory: string; alias: Alias }[] {
  const setups = new Map(
    runnerSetups(snapshot).map((setup) => [`${setup.runner} ${setup.directory} ${setup.document?.file}`, setup]),
  );
  return [...setups.values()].flatMap((setup) => {
    if (setup.runner === "jest") {
      return jestProjects(snapshot, setup).map((project) => {
        const searched = ["modulePaths", "moduleDirectories"].flatMap((key) => listOf(settingOf(project, key)));
        return {
          directory: setup.directory,
          alias: jestAlias(settingOf(project, "moduleNameMapper"), searched, project.rootDir),
        };
      });
    }
    if (setup.runner !== "vitest") return [];
    return vitestProjects(snapshot, setup).flatMap(({ config, directory }) =>
      ["test", "resolve"].map((key) => ({ directory, alias: viteAlias(settingAt(config, key, "alias"), directory) })),
    );
  });
}
