import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { MAX_FILE_BYTES } from "../../../core/base/limits.js";
import { memoize } from "../../../core/base/memo.js";
import { directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Failure } from "../../../core/model/prove.js";
import { type GoModule, readGoModules } from "../../../languages/go/project.js";
import { isTestFile, Packages, roleOfFile } from "../../../languages/go/source.js";
import { loadGrammar } from "../../../languages/tree-sitter/index.js";
import { agentPath } from "../../runners/agent-path.js";
import { type Launch, snapshotOf, textIn } from "../../runners/compiled.js";
import { goBuilder } from "../../runners/go/build.js";
import type { Exit } from "../../runners/process.js";
import type { Scratch } from "../../runners/scratch.js";
import { Instrumentation } from "../compiled/instrumentation.js";
import { openCompiledSession } from "../compiled/session.js";
import { spawnFinder } from "../compiled/spawns.js";
import type { CreateEngine } from "../engine.js";
import { instrument, switchOf, withMarks } from "./instrument.js";

/** The probe is a package of each module, so that no go.mod, go.sum or vendor folder has to change. */
const PROBE_FOLDER = "crucibleprobe";
const SPAWNS = /\b(exec\.Command|os\.StartProcess|testscript\.Run|icmd\.Run|gexec\.)/;

function hasGenerics(scratch: Scratch, { directory }: GoModule): boolean {
  return Number(/^go\s+1\.(\d+)/m.exec(textIn(scratch, joinPath(directory, "go.mod")))?.[1]) >= 18;
}

function installProbe(scratch: Scratch, module: GoModule, all: GoModule[]): void {
  const folder = joinPath(module.directory, PROBE_FOLDER);
  const project = `package probe
const root = ${JSON.stringify(`${scratch.root.replaceAll(sep, "/")}/`)}
var modules = []string{${all.map(({ path }) => JSON.stringify(path))}}
`;
  const names = readdirSync(agentPath("go")).filter((name) => name !== "arithmetic.go" || hasGenerics(scratch, module));
  const sources = names.map((name): [string, string] => [
    `${folder}/${name}`,
    readFileSync(join(agentPath("go"), name), "utf8"),
  ]);
  scratch.overlay([...sources, [`${folder}/project.go`, project]]);
}

function crashed({ stdout, stderr }: Exit): boolean {
  const at = `${stdout}\n${stderr}`.search(/^(panic|fatal error): |test panicked: /m);
  // With no word of a failure, the code under test ended the process.
  if (at < 0) return !/--- FAIL: |^FAIL\b/m.test(stdout);
  if (stdout.slice(0, at).includes("Error Trace:")) return false;
  // A test may check by a `panic` of its own.
  const ownPanic = /^panic\(.*\n.*\n.*\n\s+\S.*_test\.go:\d+/m.test(stderr);
  return !ownPanic || /^panic: (runtime error|interface conversion)/m.test(stderr);
}

/** `go test` prints the file's name alone, and the same for a log as for an error. testify and panics add whole paths. */
function failuresOf(exit: Exit, { test }: Launch): Failure[] {
  if (crashed(exit)) return [];
  const { file } = test.location;
  const places = `${exit.stdout}\n${exit.stderr}`.matchAll(/^\s+(?:Error Trace:\s+|.*\/)?([^\s/]+\.go):(\d+)/gm);
  const sites = [...places].map(([, name, line]) => ({
    file: joinPath(directoryOf(file), name as string),
    line: Number(line),
  }));
  return [{ sites, assertion: true }];
}

export const createEngine: CreateEngine = async (context) => {
  await loadGrammar("go");
  const { scratch, isProduction, probes } = context;
  const snapshot = snapshotOf(scratch, (file) => /\.go$|(^|\/)go\.(mod|work)$/.test(file));
  const modules = readGoModules(snapshot);
  const packages = new Packages(snapshot);
  const instrumentation = new Instrumentation(scratch, probes.lost);
  const support: string[] = [];
  for (const file of snapshot.paths.filter((path) => path.endsWith(".go"))) {
    const module = modules.moduleOf(file);
    const text = packages.text(file);
    const wanted = module && !isTestFile(file) && isProduction(file) && roleOfFile(packages, file) === "production";
    const [marks, probePath] = [probes.marks.get(file), `${module?.path}/${PROBE_FOLDER}`];
    if (wanted && text.length <= MAX_FILE_BYTES) {
      const edits = probes.edits.get(file) ?? [];
      for (const { id, arithmetic } of edits) if (arithmetic && !hasGenerics(scratch, module)) probes.lost.add(id);
      const switches = edits.filter(({ id }) => !probes.lost.has(id)).map(switchOf);
      instrumentation.add(file, text, () => instrument(text, probePath, switches));
    } else if (module && marks) instrumentation.add(file, text, () => withMarks(text, probePath, marks));
    if (instrumentation.has(file)) continue;
    support.push(file);
    // Code that uses a test library is taken for a helper, but may be the product.
    if (!isTestFile(file)) instrumentation.leaveOut(packages.outline(file).functions.map(({ name }) => name));
  }
  const probed = new Set(instrumentation.sites.map(({ file }) => modules.moduleOf(file) as GoModule));
  for (const module of probed) installProbe(scratch, module, modules.all);
  const spawnsIn = memoize((folder) =>
    spawnFinder(
      SPAWNS,
      support.filter((file) => !isTestFile(file) || directoryOf(file) === folder).map((file) => packages.text(file)),
    ),
  );
  return {
    isolated: true,
    watches: (found) => instrumentation.watches(found),
    open: (suite) =>
      openCompiledSession(context, {
        instrumentation,
        build: goBuilder(scratch, suite, context, instrumentation.mend),
        spawns: (code, { location }) => spawnsIn(directoryOf(location.file))(code),
        failuresOf,
      }),
  };
};
