import { isAbsolute } from "node:path";
import { isTestPath } from "../../../core/base/file-kinds.js";
import { MAX_FILE_BYTES } from "../../../core/base/limits.js";
import { memoize } from "../../../core/base/memo.js";
import type { Check } from "../../../core/model/facts.js";
import type { Failure } from "../../../core/model/prove.js";
import type { CargoPackage } from "../../../languages/rust/project.js";
import type { Crates, Link } from "../../../languages/rust/source.js";
import { loadGrammar } from "../../../languages/tree-sitter/index.js";
import { valueAt } from "../../../repo/formats/document.js";
import { pathInside } from "../../../repo/target.js";
import { agentPath } from "../../runners/agent-path.js";
import { type Launch, textIn } from "../../runners/compiled.js";
import type { Exit } from "../../runners/process.js";
import { cargoBuilder, cratesIn } from "../../runners/rust/build.js";
import type { CargoJob } from "../../runners/rust/cargo.js";
import type { Scratch } from "../../runners/scratch.js";
import { Instrumentation } from "../compiled/instrumentation.js";
import { openCompiledSession } from "../compiled/session.js";
import { spawnFinder } from "../compiled/spawns.js";
import type { CreateEngine, EngineContext } from "../engine.js";
import { calledByCompiler } from "./constants.js";
import { hasDocTests } from "./doc-tests.js";
import { declaredIn, instrument, probesIn } from "./instrument.js";

const CRATE = "crucible_probe";
const SPAWNS = /\bcargo_bin|CARGO_BIN_EXE|\b(trybuild|trycmd|escargot|duct)::/;
/** clap has a `Command` too. */
const USES_PROCESSES = /\bprocess::(Command|\{[^}]*Command)|\bassert_cmd::/;
const PANIC = /^thread '(.*?)'(?: \(\d+\))? panicked at (.+?):(\d+):\d+:\r?\n(.*)/gm;
const SLIP =
  /^(index out of bounds|attempt to |range (start|end) index|(start |end )?byte index|slice index|capacity overflow)/;
/** But for the place that a check in a closure, such as assert_cmd's, is charged to. */
const STANDARD_LIBRARY = /\blibrary[\\/](alloc|core|std)[\\/](?!.*function\.rs)/;
/** The probe's frames deepen every recursion. */
const STACK_BYTES = 64 * 1024 * 1024;

/** Makes the probe a dependency of the packages. It needs no registry. */
function installProbe(scratch: Scratch, packages: Set<CargoPackage>): void {
  const folder = agentPath("rust");
  for (const { manifest } of packages) {
    const dependency = `\n[dependencies.${CRATE}]\npath = ${JSON.stringify(folder)}\n`;
    scratch.overlay([[manifest.file, textIn(scratch, manifest.file) + dependency]]);
  }
}

/** In the 2015 edition, a crate's root has to declare its dependencies. */
function needsDeclaration({ owner, via }: Link): boolean {
  return !via && (valueAt(owner.manifest.data, "package", "edition") ?? "2015") === "2015";
}

/** Lets the probe, and no other crate, use specialization, and keeps `deny(warnings)` from rejecting our edits. */
export function cargoOptions(): CargoJob["extra"] {
  const { RUSTC_BOOTSTRAP, RUSTFLAGS, RUST_MIN_STACK = String(STACK_BYTES) } = process.env;
  // Every call goes through the probe, so it is optimised. In one unit, that needs no pass at link time.
  const profile = ["opt-level=1", "codegen-units=1", "incremental=false"].map(
    (setting) => `profile.dev.package.${CRATE}.${setting}`,
  );
  const flag = "--cap-lints=allow";
  return {
    args: [`build.rustflags=["${flag}"]`, ...profile].flatMap((setting) => ["--config", setting]),
    env: {
      RUSTC_BOOTSTRAP: RUSTC_BOOTSTRAP === "1" ? "1" : CRATE,
      RUSTFLAGS: RUSTFLAGS === undefined ? undefined : `${RUSTFLAGS} ${flag}`,
      RUST_MIN_STACK,
    },
  };
}

function instrumentCrates({ scratch, isProduction, probes }: EngineContext, crates: Crates): Instrumentation {
  const instrumentation = new Instrumentation(scratch, probes.lost);
  const constants = calledByCompiler(crates.sources().map(crates.textOf));
  const isShipped = (file: string): boolean =>
    crates.linksOf(file).some(({ owner, target }) => {
      // A package among the tests is their input or their helper.
      const isOwn = isProduction(file) || !isTestPath(`${owner.directory}/`);
      return isOwn && target.kind !== "test" && target.kind !== "bench";
    });
  const wanted = new Set(
    crates
      .sources()
      .filter(
        (file) => isShipped(file) && crates.role(file) === "production" && crates.textOf(file).length <= MAX_FILE_BYTES,
      ),
  );
  const packages = new Set([...wanted, ...probes.marks.keys()].flatMap(crates.linksOf).map(({ owner }) => owner));
  for (const file of crates.sources()) {
    const declares = crates.linksOf(file).some((link) => packages.has(link.owner) && needsDeclaration(link));
    const text = crates.textOf(file) + (declares ? `\nextern crate ${CRATE};\n` : "");
    if (declares) scratch.overlay([[file, text]]);
    const further = probesIn(file, probes);
    if (wanted.has(file)) {
      instrumentation.add(file, text, () => {
        const found = instrument(text, constants);
        return { ...found, edits: [...found.edits, ...further] };
      });
    } else if (probes.marks.has(file)) instrumentation.add(file, text, () => ({ edits: further, marked: true }));
    // What is taken for a helper may be the product.
    if (isShipped(file) && !instrumentation.has(file)) instrumentation.leaveOut(declaredIn(text));
  }
  installProbe(scratch, packages);
  return instrumentation;
}

export const createEngine: CreateEngine = async (context) => {
  await loadGrammar("rust");
  const { scratch } = context;
  const crates = cratesIn(scratch);
  const instrumentation = instrumentCrates(context, crates);

  function failuresOf({ status, stdout, stderr }: Exit, { command, test }: Launch): Failure[] {
    const unplaced = [{ sites: [], assertion: true }];
    if (status === null || !/^test result: FAILED/m.test(stdout)) return [];
    if (/^note: (test did not panic|panic did not contain)/m.test(stdout)) return unplaced;
    const panics = [...`${stdout}\n${stderr}`.matchAll(PANIC)];
    const [, , written, at, message = ""] =
      panics.findLast(([, thread = ""]) => command.args.includes(thread)) ?? panics.at(-1) ?? [];
    if (written === undefined) return unplaced;
    const [path, line] = [written.replaceAll("\\", "/"), Number(at)];
    if (SLIP.test(message) || STANDARD_LIBRARY.test(path) || instrumentation.isProduction(path, line)) return [];
    // A dependency has a whole path. The project's own start at the root of the workspace.
    if (isAbsolute(path) && pathInside(scratch.root, path) === undefined) {
      const names = ({ library }: Check): boolean =>
        path.replaceAll("_", "-").includes(`/${library.replaceAll("_", "-")}-`);
      return test.unknown.length > 0 || /function\.rs$/.test(path) || test.checks.some(names) ? unplaced : [];
    }
    const { file } = test.location;
    const siteOf = (place: string, number: number): Failure["sites"][number] => ({
      file: `/${file}`.endsWith(`/${place}`) ? file : place,
      line: number,
    });
    // A check in another thread reaches the test as a failed `join`.
    const inThreads = panics
      .filter(([, , , , text = ""]) => !SLIP.test(text))
      .map(([, , place = "", number]) => siteOf(place.replaceAll("\\", "/"), Number(number)));
    return [{ sites: [siteOf(path, line), ...inThreads], assertion: true }];
  }

  const helpers = crates.sources().filter((file) => !instrumentation.has(file));
  const spawnsIn = memoize((file) => {
    const isNear = (other: string): boolean =>
      other !== file && (crates.rootOf(other) === crates.rootOf(file) || !/(^|\/)tests\/[^/]+$/.test(other));
    const texts = [file, ...helpers.filter(isNear)].map(crates.textOf);
    const own = texts.some((text) => USES_PROCESSES.test(text)) ? "|\\bCommand::new" : "";
    return spawnFinder(new RegExp(SPAWNS.source + own), texts);
  });
  const packagesOf = (file: string): CargoPackage[] => crates.linksOf(file).map(({ owner }) => owner);
  const documented = new Set(
    crates
      .sources()
      .filter((file) => hasDocTests(crates.textOf(file)))
      .flatMap(packagesOf),
  );
  return {
    isolated: true,
    watches: (found) => instrumentation.watches(found),
    hasOtherTests: (file) => packagesOf(file).some((owner) => documented.has(owner)),
    open: (suite) =>
      openCompiledSession(context, {
        instrumentation,
        build: cargoBuilder(scratch, suite, context, { crates, mend: instrumentation.mend, extra: cargoOptions() }),
        spawns: (code, { location }) => spawnsIn(location.file)(code),
        failuresOf,
      }),
  };
};
