import { lazy } from "../../../core/base/memo.js";
import { baseName, directoryOf, isWithin, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { type Document, isTable, stringsOf, valueAt } from "../../../repo/formats/document.js";
import { VITEST_INCLUDE } from "../config/builtins.js";
import { findFile } from "../config/files.js";
import { settingAt, UNKNOWN } from "../config/index.js";
import { packagesOf } from "../config/packages.js";
import { merge } from "../config/values.js";
import { IN_SOURCE } from "../lower/in-source.js";
import {
  allOf,
  anyOf,
  type Collector,
  cannotTell,
  folderOf,
  globs,
  listOf,
  trees,
  unless,
  within,
} from "./collector.js";
import type { Setup } from "./setups.js";

interface VitestProject {
  /** The whole Vite configuration, or UNKNOWN. */
  config: unknown;
  directory: string;
  file?: string;
  /** The name that it takes when it states none. */
  name?: string;
}

const VERSION_3_EXCLUDE = ["**/dist/**", "**/cypress/**", "**/.{idea,git,cache,output,temp}/**"];
const PROJECT_CONFIG = /(^|\/)vite(st)?\.config\.[cm]?[jt]s$/;

function configOf(document: Document | undefined): unknown {
  return document?.problem ? UNKNOWN : (document?.data ?? {});
}

function projectsMatching(snapshot: Snapshot, patterns: string[], root: string): VitestProject[] {
  if (patterns.length === 0) return [];
  const packages = packagesOf(snapshot);
  const matches = globs(patterns, root);
  const configs = packages.named(PROJECT_CONFIG);
  const project = (directory: string, file: string | undefined): VitestProject => {
    const [name = baseName(directory)] = stringsOf(valueAt(packages.manifest(directory).data, "name"));
    return { config: configOf(file === undefined ? undefined : packages.document(file)), directory, file, name };
  };
  const isProject = (folder: string): boolean =>
    folder === root ? patterns.some((pattern) => joinPath(pattern) === "") : matches(folder) === true;
  return [
    ...packages
      .named(/^vite.*\.[cm]?[jt]s$/)
      .filter((file) => matches(file))
      .map((file) => project(directoryOf(file), file)),
    // Sorted, vitest.config comes after vite.config, which it replaces.
    ...[...packages.folders()].filter(isProject).map((folder) =>
      project(
        folder,
        configs.findLast((file) => directoryOf(file) === folder),
      ),
    ),
  ];
}

function inlineProject(snapshot: Snapshot, entry: unknown, root: VitestProject): VitestProject {
  const { directory, file } = root;
  const parent = settingAt(entry, "extends");
  if (!parent) return { config: entry, directory, file };
  const extended = typeof parent === "string" ? findFile(snapshot, folderOf(parent, directory) ?? "") : undefined;
  const base = parent === true ? root.config : extended ? configOf(packagesOf(snapshot).document(extended)) : UNKNOWN;
  return { config: merge(base, entry), directory, file };
}

/** Vitest 4 passes over a workspace file in silence. */
function workspaceFile(snapshot: Snapshot, { directory, major, args }: Setup): Document | undefined {
  const names = [...args.all("--workspace"), "vitest.workspace", "vitest.projects"];
  const file = names.map((name) => findFile(snapshot, joinPath(directory, name))).find(Boolean);
  return file === undefined || (major ?? 0) >= 4 ? undefined : packagesOf(snapshot).document(file);
}

/** The projects that a run of vitest searches; without `projects`, the configuration itself. */
export function vitestProjects(snapshot: Snapshot, setup: Setup): VitestProject[] {
  const root = { config: configOf(setup.document), directory: setup.directory, file: setup.document?.file };
  const workspace = workspaceFile(snapshot, setup);
  const listed = settingAt(root.config, "test", "projects") ?? settingAt(root.config, "test", "workspace");
  const entries = listOf(workspace && !Array.isArray(listed) ? configOf(workspace) : listed);
  if (entries.length === 0) return [root];
  return [
    ...projectsMatching(snapshot, stringsOf(entries), root.directory),
    ...entries.flatMap((entry) => (typeof entry === "string" || !entry ? [] : [inlineProject(snapshot, entry, root)])),
  ];
}

type Search = Pick<Collector, "collects" | "base">;

function search(snapshot: Snapshot, { config, directory }: VitestProject, setup: Setup): Search {
  const setting = (...path: string[]): unknown => settingAt(config, "test", ...path);
  const root = folderOf(setting("root") ?? settingAt(config, "root"), directory);
  const base = root === undefined ? undefined : folderOf(setup.args.last("--dir") ?? setting("dir"), root);
  if (base === undefined) return { collects: allOf(within(directory), cannotTell), base: directory };
  const found = lazy(() => matcherIn(snapshot, base, config, setup));
  const reachesOut = stringsOf(setting("include")).some((pattern) => /^(\.\.|\/)/.test(pattern));
  if (reachesOut) return { collects: found() };
  return { collects: (file) => isWithin(file, base) && found()(file), base };
}

function matcherIn(snapshot: Snapshot, base: string, config: unknown, setup: Setup): Collector["collects"] {
  const setting = (...path: string[]): unknown => settingAt(config, "test", ...path);
  const inSource = allOf(globs(setting("includeSource"), base), (file) => snapshot.read(file)?.includes(IN_SOURCE));
  const typeTests = setting("typecheck")
    ? globs(setting("typecheck", "include") ?? "**/*.{test,spec}-d.?(c|m)[jt]s?(x)", base)
    : () => false;
  const excluded = [
    ...listOf(setting("exclude") ?? (setup.major !== undefined && setup.major < 4 ? VERSION_3_EXCLUDE : [])),
    ...setup.args.all("--exclude"),
  ];
  const included = anyOf(globs(setting("include") ?? VITEST_INCLUDE, base), inSource);
  return anyOf(allOf(included, unless(trees(excluded, base))), typeTests);
}

export function vitestCollectors(snapshot: Snapshot, setup: Setup): Collector[] {
  return vitestProjects(snapshot, setup).map((project) => {
    const stated = settingAt(project.config, "test", "name");
    const [name = project.name] = stringsOf(isTable(stated) ? stated.label : stated);
    // Started from its package with `--config`, a configuration in a subfolder is rooted there instead.
    const home =
      setup.args.options.length + setup.args.operands.length === 0 && project.file
        ? packagesOf(snapshot).directoryFor(project.file)
        : project.directory;
    const elsewhere =
      home === project.directory || project.name
        ? []
        : [allOf(search(snapshot, { ...project, directory: home }, setup).collects, cannotTell)];
    const { collects, base } = search(snapshot, project, setup);
    return {
      placement: { runner: "vitest", directory: setup.directory, config: setup.document?.file, project: name },
      configs: project.file === undefined ? undefined : [project.file],
      collects: anyOf(collects, ...elsewhere),
      base: elsewhere.length > 0 ? undefined : base,
      setting: "`test.include` or `test.exclude`",
    };
  });
}
