import { isForeign, packageOf } from "../../core/base/file-kinds.js";
import { locator } from "../../core/base/lines.js";
import { pathsMatching } from "../../core/base/lookups.js";
import { baseName, directoryOf, isWithin, joinPath, languageOf, relativeTo } from "../../core/base/paths.js";
import type { EntryPoint } from "../../core/model/product.js";
import type { Location, Snapshot } from "../../core/model/snapshot.js";
import { readCargo } from "../../languages/rust/project.js";
import { blank, findFile } from "../../languages/scan.js";
import type { ConfigFiles } from "../../repo/config-files.js";
import { type Document, type KeyPath, stringsOf, tableOf, valueAt } from "../../repo/formats/document.js";
import { escapeRegex } from "../../repo/globs.js";
import { productionPaths } from "../../repo/searches.js";
import { isGoProgram, isHarness, productionLines } from "../coverage/production.js";

export interface Entry extends Pick<EntryPoint, "kind" | "name" | "declared"> {
  file: string;
  /** How a command line may name it, besides its name and its file: build output, or a Python module. */
  alias?: string;
}

const TOOLING = /(^|\/)tool(s|ing)\//;
const FOR_DEVELOPERS =
  /(^|[/_-])((code|doc|man)?gen(erate|erator|docs?)?|test\w*|\w+test|debug|fuzz\w*|bench\w*|demo|example|seed|completions)([/_-]|\.\w+$)/;

/** The entry points outside examples and development scripts. */
export function declaredEntries(configs: ConfigFiles, reported: (path: string) => boolean): Entry[] {
  const { snapshot } = configs;
  const sources = productionPaths(snapshot).filter((path) => reported(path) && !TOOLING.test(path));
  const wanted = new Set(sources);
  const languages = new Set(sources.map(languageOf));
  const entries = [
    ...(languages.has("javascript")
      ? configs.named(/^package\.json$/).flatMap((file) => scriptEntries(configs, file))
      : []),
    ...(languages.has("python") ? pythonEntries(configs) : []),
    ...(languages.has("rust") ? cargoEntries(configs) : []),
    ...goEntries(
      snapshot,
      sources.filter((path) => path.endsWith(".go")),
    ),
  ];
  // A program that is only there by convention is not offered to users if its name says that developers use it.
  return entries.filter(
    ({ file, declared }) =>
      wanted.has(file) && !(declared.file === file && FOR_DEVELOPERS.test(relativeTo(file, packageOf(snapshot, file)))),
  );
}

const startOf = (file: string): Location => ({ file, line: 1, column: 1 });

function tableAt(document: Document, path: KeyPath): [string, unknown][] {
  return Object.entries(tableOf(valueAt(document.data, ...path)));
}

function scriptEntries(configs: ConfigFiles, manifest: string): Entry[] {
  if (!configs.mentions(manifest, /"(bin|main|start(:prod)?|serve)"\s*:/)) return [];
  const document = configs.open(manifest);
  const name = baseName(String(valueAt(document.data, "name") ?? directoryOf(manifest)));
  const entry = (kind: Entry["kind"], name: string, target: unknown, ...key: KeyPath): Entry[] => {
    const file = typeof target === "string" ? sourceOf(configs, directoryOf(manifest), target) : undefined;
    return file ? [{ kind, name, file, alias: joinPath(target as string), declared: document.locate(key) }] : [];
  };
  const started = ["start", "start:prod", "serve"].flatMap((script) => {
    const [command = ""] = stringsOf(valueAt(document.data, "scripts", script));
    const words =
      /\b(?:node|nodemon|tsx|ts-node(?:-dev|-esm)?|bun|pm2 start)\s([^&|;]*)/.exec(command)?.[1]?.split(/\s+/) ?? [];
    const target = words.find(
      (word, at) =>
        !/^(-|$|run$|watch$)/.test(word) && !/^(-r|--(require|import|loader|env-file))$/.test(words[at - 1] ?? ""),
    );
    return entry("server", script, target, "scripts", script);
  });
  const listens = ({ file }: Entry): boolean => configs.mentions(file, /^(?![ \t]*(\/\/|\*)).*\.listen\(/m);
  return [
    ...entry("bin", name, valueAt(document.data, "bin"), "bin"),
    ...tableAt(document, ["bin"]).flatMap(([bin, target]) => entry("bin", bin, target, "bin", bin)),
    ...started,
    ...entry("server", "main", valueAt(document.data, "main"), "main").filter(listens),
  ];
}

/** The source of a file that a package names, which is often build output. */
function sourceOf(configs: ConfigFiles, directory: string, target: string): string | undefined {
  const find = (path: string): string | undefined => {
    const file = findFile(configs.snapshot, joinPath(directory, path));
    return file && languageOf(file) && !isForeign(file) ? file : undefined;
  };
  const path = joinPath(target);
  const tsconfig = joinPath(directory, "tsconfig.json");
  const options = configs.mentions(tsconfig, /outDir/)
    ? valueAt(configs.open(tsconfig).data, "compilerOptions")
    : undefined;
  const [outDir, rootDir = "src"] = ["outDir", "rootDir"].map(
    (key) => stringsOf(valueAt(options, key)).map((value) => joinPath(value))[0],
  );
  const output =
    outDir && isWithin(path, outDir) ? outDir : /^(dist|build|out|lib)(\/(esm|cjs))?(?=\/)/.exec(path)?.[0];
  if (!output || (output === "lib" && output !== outDir && find(path))) return find(path);
  const stem = relativeTo(path, output).replace(/\.[cm]?js$/, "");
  return [rootDir, "src", "source", ""].map((root) => find(joinPath(root, stem))).find(Boolean);
}

const CONSOLE_SCRIPT = /([\w.-]+)[ \t]*=[ \t]*([\w.]+):[\w.]+/g;

function pythonEntries(configs: ConfigFiles): Entry[] {
  const { snapshot } = configs;
  const script = (name: string, target: string, declared: Location): Entry[] => {
    const alias = target.replace(/:.*/, "").trim();
    const stem = alias.replaceAll(".", "/");
    const [file] = pathsMatching(snapshot, new RegExp(`(^|/)${escapeRegex(stem)}(/__init__)?\\.py$`))
      .filter((path) => isWithin(path, directoryOf(declared.file)))
      .sort((a, b) => a.length - b.length);
    return file ? [{ kind: "console script", name, file, alias, declared }] : [];
  };
  const tables = [
    ["project", "scripts"],
    ["project", "gui-scripts"],
    ["tool", "poetry", "scripts"],
  ];
  const declared = configs.named(/^(pyproject\.toml|setup\.(py|cfg))$/).flatMap((file) => {
    if (!configs.mentions(file, /scripts/)) return [];
    if (file.endsWith(".toml")) {
      const document = configs.open(file);
      return tables.flatMap((table) =>
        tableAt(document, table).flatMap(([name, target]) =>
          script(name, String(target), document.locate([...table, name])),
        ),
      );
    }
    const text = (snapshot.read(file) ?? "").replace(/#.*/g, blank);
    const list = /console_scripts["']?\s*[:=]\s*\[[^\]]*|console_scripts\]?[ \t]*=?.*(\n[ \t]+\S.*:.*)*/.exec(text);
    if (!list) return [];
    configs.count(file);
    return [...list[0].matchAll(CONSOLE_SCRIPT)].flatMap(({ 1: name = "", 2: module = "", index }) =>
      script(name, module, locator(file, text)(list.index + index)),
    );
  });
  const modules = configs.named(/^__main__\.py$/).map((file): Entry => {
    const name = baseName(directoryOf(file));
    return { kind: "main module", name, file, alias: name, declared: startOf(file) };
  });
  return [...declared, ...modules];
}

function goEntries(snapshot: Snapshot, files: string[]): Entry[] {
  // One look at each folder tells whether it is a main package.
  const isMain = new Map<string, boolean>();
  // A library offers its programs in `cmd`, and any other module also at its top. One elsewhere is an example or a tool.
  const atTop = files.filter((file) => !file.includes("/"));
  const isLibrary = atTop.length > 0 && !atTop.some((file) => isGoProgram(snapshot.read(file) ?? ""));
  const isOffered = (file: string): boolean =>
    /(^|\/)cmd\//.test(file) ||
    (!isLibrary && (file.split("/").length <= 2 || directoryOf(file) === packageOf(snapshot, file)));
  return files.filter(isOffered).flatMap((file) => {
    if (isMain.get(directoryOf(file)) === false) return [];
    const text = snapshot.read(file) ?? "";
    isMain.set(directoryOf(file), isGoProgram(text));
    const at = text.search(/^func main\(\)/m);
    if (at < 0 || productionLines(snapshot, file) === 0) return [];
    const module = /^module\s+(\S+)/m.exec(snapshot.read("go.mod") ?? "")?.[1]?.replace(/\/v\d+$/, "");
    const name = baseName(directoryOf(file) || (module ?? "main"));
    return [{ kind: "main package" as const, name, file, declared: locator(file, text)(at) }];
  });
}

function cargoEntries(configs: ConfigFiles): Entry[] {
  const packages = readCargo(configs.snapshot).packages();
  // crates.io demands a description, so beside published packages one without it is a tool of the maintainers.
  const isDescribed = ({ manifest }: (typeof packages)[number]): boolean =>
    valueAt(manifest.data, "package", "description") !== undefined;
  const publishes = packages.some(isDescribed);
  return packages
    .filter((one) => !publishes || isDescribed(one) || one.manifest.file === "Cargo.toml")
    .flatMap(({ manifest, targets }) => {
      const bins = targets.filter(
        ({ kind, path }) => kind === "bin" && configs.snapshot.has(path) && !isHarness(configs.snapshot, path),
      );
      if (bins.length > 0) configs.open(manifest.file, () => manifest);
      return bins.map(
        ({ name, path, key }): Entry => ({
          kind: "bin",
          name,
          file: path,
          declared: key ? manifest.locate(key) : startOf(path),
        }),
      );
    });
}
