import type { LanguageId, Snapshot } from "../model/snapshot.js";
import { memoize, perObject, perPath } from "./memo.js";
import { ancestorsOf, directoryOf, isWithin, joinPath, languageOf, relativeTo } from "./paths.js";

/** The one place that says what kind a file is: by its path, by the files around it, and by its opening comment. */

/** Only package managers and compilers write here. */
const INSTALLED = /(^|\/)(node_modules|bower_components|site-packages|\.?venv|\.tox|\.yarn)\//i;
const COMPILED = /(^|\/)(\.next|\.nuxt|\.svelte-kit|target\/(debug|release))\/|\.min\.js$/;

/** These names are only a convention: a shop has vendors, and a league has fixtures. */
const VENDORED = /(^|\/)(_?vendor(ed)?|third[_-]party)\//i;
const BUILD_OUTPUT = /(^|\/)dist\/|^(build|out|coverage)\//;
const SAMPLE_INPUT = /(^|\/)(_*fixtures?_*|test[_-]?data|test[_-]fixtures|__snapshots__)\//i;

const TEST_FOLDER =
  /^t\/|(^|\/)(_*tests?_*|specs?|e2e|cypress|testing|_*mocks?_*|fakes?|test[_-]?(utils?|helpers?|support|kit|lib)|[\w.]+[_-]tests?)\//i;
const TEST_FILE =
  /(^|\/)(tests?|conftest|test[_-][^/]*|test_?(utils?|helpers?)|setupTests|[^/]*[._-](tests?|spec|test-d|cy))\.\w+$/i;
const PROSE = /\.(md|mdx|markdown|rst|adoc|txt)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|CODEOWNERS|CHANGELOG|README)$/i;
const ASSET = /\.(png|jpe?g|gif|svg|ico|webp|pdf|woff2?|s?css|html?)$|(^|\/)\.(gitignore|gitattributes|editorconfig)$/i;

const SIDE_FOLDER =
  /(^|\/)(\.[^/]+|_*(examples?|generated|stories|benchmarks?|benches|fuzz|migrations?|seeds|seeders|stubs?)_*|scripts?|docs?|docs_src|playgrounds?|extern(als)?|xtask|alembic\/versions|[^/]*\{\{[^/]*|typings|testing[_-]?utils?|test[_-]?(tools?|suite|infra|harness|setup)|\w+[_-](examples?|mocks?|fixtures?|fuzz|bench(marks?)?)|examples?[_-]\w+)\//i;
/** Deeper in a package, these names are as often part of the product. */
const SIDE_FOLDER_AT_TOP =
  /^(t|tools?|tooling|dev|devtools|dev[_-]tools|hack|backups?|ci|build|out|coverage|htmlcov|bench|perf|samples?|demos?|sandbox|public|static|assets|website|www|site|alembic|gen|release|misc|etc|contrib|env)\//i;
const SIDE_FILE =
  /\.d\.[cm]?ts$|[._-](pb|pb\.\w+|pb2|pb2_grpc|gen|generated|mocks?|stories|story|bench|fixtures?|example)\.\w+$|(^|\/)(\.[^/]+|(zz_generated|mocks?|fakes?|example|demo|bench(mark)?|test)[._-][^/]*|[^/]+\.(config|conf|setup)(\.[\w-]+)?\.[cm]?[jt]s|(gulp|grunt|knex|danger|mage)file\.\w+|(?<!\/)tasks\.py|(setup|noxfile|fabfile|dodo|manage|[aw]sgi|_?version|versioneer|hatch_build)\.py|alembic\/env\.py|build\.rs|testing\.\w+)$/i;
const GENERATED =
  /^[^\w\n]{0,20}(.{0,80}(@generated|do not (edit|modify)|(auto-?|automatically |machine[ -])generated (file|code|by|from))|(this (file|code|module) (is|was|has been) |code )?(auto-?|automatically )?generated (by|from|with|using|automatically)|this (file|code) (is|was) (auto-?|automatically )?generated|(vendored|copied) from)/im;

const MANIFESTS: Record<LanguageId, string[]> = {
  javascript: ["package.json"],
  python: ["pyproject.toml", "setup.py", "setup.cfg"],
  go: ["go.mod"],
  rust: ["Cargo.toml"],
};
/** Any of these makes a folder a project. */
export const PROJECT_FILES = ["package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml"];
const LICENCES = ["LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"];

/** Dependencies that a package manager put there, and hidden folders, which belong to tools. */
export function belongsToTools(path: string): boolean {
  return INSTALLED.test(path) || /(^|\/)\.[^/]+\/|^coverage\//.test(path);
}

/** Dependencies and build output: not the repository's own source. */
export const isForeign = perPath(
  (path): boolean => INSTALLED.test(path) || VENDORED.test(path) || BUILD_OUTPUT.test(path) || COMPILED.test(path),
);

/** Fixture and testdata trees hold input for tests. */
export function isSampleInput(path: string): boolean {
  return SAMPLE_INPUT.test(path);
}

/** Whether the path alone says that this is a test or test support. */
export const isTestPath = perPath(
  (path): boolean => TEST_FOLDER.test(path) || TEST_FILE.test(path) || isSampleInput(path),
);

/** Code that is written to be shown. */
export function isExample(path: string): boolean {
  return /(^|\/)examples?(_\w+)?\//.test(path);
}

/** Only a type checker reads such a file. */
export function isTypeTest(path: string): boolean {
  return /[.-](test|spec)-d\.|\.tst\./.test(path);
}

/** A file of any type that is the repository's own, and no input for tests. */
export function isOwnFile(path: string): boolean {
  return !isForeign(path) && !isSampleInput(path);
}

/** Source in one of our languages that is the repository's own. */
export const isOwnSource = perPath((path): boolean => languageOf(path) !== undefined && isOwnFile(path));

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

export function isReadme(path: string): boolean {
  return /(^|\/)readme[^/]*$/i.test(path);
}

/** Pictures, fonts, styles and editor settings. */
export function isAsset(path: string): boolean {
  return ASSET.test(path);
}

/** A tool's settings may be any file that is not source, or source with such a name, also among the tests. */
export function mayConfigure(path: string): boolean {
  return !languageOf(path) || /config|conf\.|rc\./.test(path);
}

/** The configuration and the baseline. */
export function isOurSettings(path: string): boolean {
  return path === "crucible.json" || path === "crucible-baseline.json";
}

const OUTPUT_NAME = /(^|\/)[^./]+$|\.(json|sarif|xml|md|markdown|html?|txt|text|log|out|tmp)$/i;
const TOOL_SETTINGS =
  /(^|\/)(\.[^/]*|(package(-lock)?|npm-shrinkwrap|composer|deno|turbo|nx|lerna|project|components|biome|settings|hooks)\.json|[^/]*(config|rc)([.-][^/]*)?\.json|(requirements|constraints)[^/]*\.txt|[^/.]*file)$/i;

/** Whether the name leaves open that some tool wrote the file as its report. */
export function mayBeOutput(path: string): boolean {
  return OUTPUT_NAME.test(path) && !TOOL_SETTINGS.test(path) && !isReadme(path) && !isSampleInput(path);
}

/** Whether the comments that open a file say that it was generated, or copied from elsewhere. */
export function saysGenerated(header: string): boolean {
  return GENERATED.test(header);
}

/** Whether a sparse, partial clone never fetched some of the repository's code. */
export function lacksSource({ unfetched = [] }: Snapshot): boolean {
  return unfetched.some(isOwnSource);
}

/** Who a copyright notice names, in lower case: `northwind` for "Copyright (c) 2019 Northwind Ltd." */
function holderIn(text: string): string | undefined {
  return /copyright(?:\s|\(c\)|©|[\d,-]|present\b|by\b|the\b)+(\p{L}{3,})/iu.exec(text)?.[1]?.toLowerCase();
}

/** How many of the package's other files are looked at for the same notice. */
const SAMPLED_FILES = 20;

/** Whether the opening comments name a copyright holder whom neither the licence nor the code elsewhere names. */
export function namesOtherHolder(snapshot: Snapshot, path: string, header: string): boolean {
  const holder = holderIn(header);
  if (holder === undefined) return false;
  const licences = ancestorsOf(path).flatMap((folder) => LICENCES.map((name) => joinPath(folder, name)));
  const [licence] = licences.filter((file) => snapshot.has(file));
  if (licence === undefined) return false;
  const names = (file: string): boolean => String(snapshot.read(file)).toLowerCase().includes(holder);
  if (names(licence)) return false;
  const home = packageOf(snapshot, path);
  const others = snapshot.paths.filter((other) => other !== path && isWithin(other, home) && isOwnSource(other));
  const step = Math.ceil(others.length / SAMPLED_FILES);
  const sample = others.filter((_, index) => index % step === 0);
  return sample.filter(names).length * 4 < sample.length;
}

function holdsAny(snapshot: Snapshot, folder: string, names: string[]): boolean {
  return names.some((name) => snapshot.has(joinPath(folder, name)));
}

const homes = perObject<Snapshot, (language: string) => (folder: string) => Home>();

/** Where a folder lies in its package. */
interface Home {
  directory: string;
  /** A folder inside a package that has a licence of its own was copied from elsewhere. */
  isCopied: boolean;
}

function homeOf(snapshot: Snapshot, path: string): Home {
  const open = (language: string): ((folder: string) => Home) => {
    const home = memoize((folder): Home => {
      if (folder === "" || holdsAny(snapshot, folder, MANIFESTS[language as LanguageId]))
        return { directory: folder, isCopied: false };
      const { directory, isCopied } = home(directoryOf(folder));
      return { directory, isCopied: isCopied || (folder.includes("/") && holdsAny(snapshot, folder, LICENCES)) };
    });
    return home;
  };
  return homes(snapshot, () => memoize(open))(languageOf(path) as LanguageId)(directoryOf(path));
}

/** The folder of the package, module or crate that a source file belongs to. */
export function packageOf(snapshot: Snapshot, path: string): string {
  return homeOf(snapshot, path).directory;
}

const isNamedAsProduction = perPath(
  (path): boolean =>
    languageOf(path) !== undefined &&
    !(
      isForeign(path) ||
      isTestPath(path) ||
      SIDE_FOLDER_AT_TOP.test(path) ||
      SIDE_FOLDER.test(path) ||
      SIDE_FILE.test(path)
    ),
);

/** Whether the path alone leaves open that this is production code. Reads no file. */
export function mayBeProduction(snapshot: Snapshot, path: string): boolean {
  if (!isNamedAsProduction(path)) return false;
  const { directory, isCopied } = homeOf(snapshot, path);
  const isCopiedKit = /(^|\/)components\/ui\//.test(path) && snapshot.has(joinPath(directory, "components.json"));
  return !SIDE_FOLDER_AT_TOP.test(relativeTo(path, directory)) && !isCopied && !isCopiedKit;
}

/** A folder whose name suggests that it holds no tests of the repository. */
export interface SetAside {
  folder: string;
  kind: "vendored" | "build-output" | "fixture";
}

const SET_ASIDE: [RegExp, SetAside["kind"]][] = [
  [VENDORED, "vendored"],
  [BUILD_OUTPUT, "build-output"],
  [SAMPLE_INPUT, "fixture"],
];

/** The outermost such folder around a source file. Undefined where no name leaves any doubt. */
export function setAsideIn(path: string): SetAside | undefined {
  if (!languageOf(path) || isOwnSource(path) || INSTALLED.test(path) || COMPILED.test(path)) return undefined;
  return SET_ASIDE.flatMap(([pattern, kind]) => {
    const match = pattern.exec(path);
    return match ? { folder: path.slice(0, match.index + match[0].length - 1), kind } : [];
  }).sort((a, b) => a.folder.length - b.folder.length)[0];
}

const NAMED_AS_TEST =
  /(^|\/)(test_[^/]*|tests?)\.py$|[._-](test|spec|cy)\.\w+$|(^|\/)(__tests__|tests?)\/.*\.(rs|[cm]?[jt]sx?)$/;

/** Whether a file in such a folder has a name by which runners find tests. */
export function isNamedAsTest(path: string, { folder }: SetAside): boolean {
  return NAMED_AS_TEST.test(relativeTo(path, folder));
}

/** Whether only the runner's configuration can tell if this file holds tests of the repository. Rust has no test names. */
export function mayBeSetAsideTest(path: string): boolean {
  const place = setAsideIn(path);
  return place !== undefined && (path.endsWith(".rs") || isNamedAsTest(path, place));
}

/** What vendoring tools leave beside the code that they copy. */
const COPY_MARKS = [
  ...LICENCES,
  ...Object.values(MANIFESTS).flat(),
  "LICENCE",
  "LICENSE-MIT",
  "LICENSE.rst",
  "license",
  "modules.txt",
  "vendor.txt",
  "METADATA",
];

/** Whether, within such a folder, the file belongs to a project with a licence or a manifest of its own. */
export function isInOtherProject(snapshot: Snapshot, path: string, { folder }: SetAside): boolean {
  return ancestorsOf(path).some((each) => isWithin(each, folder) && holdsAny(snapshot, each, COPY_MARKS));
}

/** Own source, or source in such a folder that nothing marks as another project's. */
export function mayBeOwnSource(snapshot: Snapshot, path: string): boolean {
  const place = setAsideIn(path);
  return place ? !isInOtherProject(snapshot, path, place) : isOwnSource(path);
}

/** Tests and their support. Outside a test folder, a "fixture" with a test of its own beside it is production code. */
export function isSupportPath(snapshot: Snapshot, path: string): boolean {
  const hasOwnTest = (): boolean => ["test", "spec"].some((word) => snapshot.has(path.replace(/\.\w+$/, `.${word}$&`)));
  return TEST_FOLDER.test(path) || TEST_FILE.test(path) || (isSampleInput(path) && !hasOwnTest());
}
