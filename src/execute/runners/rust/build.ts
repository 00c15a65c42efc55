import { groupBy } from "../../../core/base/order.js";
import type { Test } from "../../../core/model/facts.js";
import type { CargoTarget } from "../../../languages/rust/project.js";
import { type Crates, chainOf, type Link, readCrates, stepsOf } from "../../../languages/rust/source.js";
import { type Build, type Builder, type Mend, type Reading, relocated, rewrite, snapshotOf } from "../compiled.js";
import { DEFAULT_TIMEOUT } from "../green-run.js";
import { type Command, type Exit, gistOf, runProcess } from "../process.js";
import type { RunOptions, Suite } from "../runner.js";
import type { Scratch } from "../scratch.js";
import { type CargoJob, type CargoResult, compileTests } from "./cargo.js";

interface Binary extends Pick<CargoResult, "error" | "trouble"> {
  command?: Command;
  /** The full path of every test in it. */
  names: string[];
}

/** The crates of the copy as it stands. */
export function cratesIn(scratch: Scratch): Crates {
  return readCrates(snapshotOf(scratch, (file) => /\.rs$|(^|\/)Cargo\.toml$/.test(file)));
}

function relocatePackages(scratch: Scratch): void {
  rewrite(scratch, /(^|\/)Cargo\.toml$/, (text, file) =>
    text.replace(/(\bpath\s*=\s*)(?:"([^"\n]*)"|'([^'\n]*)')/g, (whole, before, basic, literal) => {
      const path = literal ?? basic.replaceAll("\\\\", "\\");
      const moved = relocated(scratch, file, path);
      return moved === path ? whole : before + JSON.stringify(moved);
    }),
  );
}

/** The test's own name in the binary, or those of the cases that an attribute such as `rstest` makes of it. */
function namesOf(test: Test, link: Link, names: string[]): string[] {
  const modules = stepsOf(link).flatMap(({ item }) => chainOf(item).filter(({ form }) => form !== "include"));
  const path = [...modules.map(({ name }) => name), ...test.suite, test.name].join("::").replaceAll("r#", "");
  const exact = names.filter((name) => name.replaceAll("r#", "") === path);
  if (exact.length > 0) return exact;
  const cases = names.filter((name) => name.startsWith(`${path}::`));
  if (cases.length > 0) return cases;
  // A macro may have put it in a module that the text does not show.
  const namesakes = names.filter(
    (name) => name.endsWith(`::${test.name}`) && name.startsWith(path.slice(0, -test.name.length)),
  );
  return namesakes.length === 1 ? namesakes : [];
}

/**
 * Tests may share a name if `cfg` lets only one be compiled. It is this one if the others are for another family of
 * systems, or if this one is for ours.
 */
function isCompiledTwin(test: Test, twins: Test[], crates: Crates): boolean {
  const [ours, theirs] = process.platform === "win32" ? ["windows", "unix"] : ["unix", "windows"];
  const asksFor = (one: Test, family: string, not: string): boolean =>
    // The attribute stands in the test's first lines or, where a macro writes the test, just above the call.
    crates
      .textOf(one.location.file)
      .split("\n")
      .slice(Math.max(0, one.startLine - 2), one.location.line)
      .some((line) => line.includes(`cfg(${family})`) || line.includes(`cfg(not(${not}))`));
  return asksFor(test, ours, theirs) || twins.every((twin) => twin === test || asksFor(twin, theirs, ours));
}

function readTest({ status, stdout, stderr }: Exit): Reading {
  const [, passed, ignored] =
    [...stdout.matchAll(/test result: \w+\. (\d+) passed; \d+ failed; (\d+) ignored/g)].at(-1) ?? [];
  if (status !== 0) {
    const output = `${stdout}\n${stderr}`;
    const message = /panicked at .*\n(.+)|^(?:note: (?!run with)|Error: )(.+)/m.exec(output)?.slice(1).find(Boolean);
    return { status: "failed", detail: gistOf(message ?? stderr) || "the process died in it" };
  }
  // A macro that adds `#[test]` to a function which has it already makes two tests of one name.
  if (Number(passed) > 0) return { status: "passed" };
  return { status: "absent", detail: ignored === "1" ? "it is ignored" : "cargo test did not run it" };
}

/** Compiles each target's tests once. */
export function cargoBuilder(
  scratch: Scratch,
  { directory, files }: Suite,
  { signal, cache, mend: given, cargo }: RunOptions,
  instrumented?: { crates: Crates; mend: Mend; extra: CargoJob["extra"] },
): Builder {
  relocatePackages(scratch);
  const { crates = cratesIn(scratch), mend = given, extra = cargo } = instrumented ?? {};
  const binaries = new Map<CargoTarget, Binary>();
  const pathOf = ({ location, suite, name }: Test): string => [location.file, ...suite, name].join(" ");
  const namesakes = groupBy(
    files.flatMap((file) => file.tests),
    pathOf,
  );

  async function compile(targets: CargoTarget[]): Promise<void> {
    const { errors, error, trouble, ...built } = await compileTests(scratch, {
      directory,
      targets,
      extra,
      signal,
      cache,
    });
    if (error !== undefined && mend?.(errors)) return compile(targets);
    for (const target of targets) {
      const command = built.binaries.get(target.path);
      if (command) {
        const { stdout } = await runProcess(scratch, {
          ...command,
          args: ["--list"],
          timeout: DEFAULT_TIMEOUT,
          signal,
        });
        binaries.set(target, {
          command,
          names: [...stdout.matchAll(/^(.+): test\r?$/gm)].map(([, name]) => name as string),
        });
      } else if (targets.length > 1) {
        // Cargo stops at the first target that fails, and the others may be sound.
        await compile([target]);
      } else binaries.set(target, { names: [], error, trouble });
    }
  }

  function linkOf({ location }: Test): Link | undefined {
    const links = crates.linksOf(location.file).filter(({ owner }) => owner.directory === directory);
    return links.find(({ target }) => target.harness && target.test !== false) ?? links[0];
  }

  return async (tests) => {
    const build: Build = { launches: [], broken: [] };
    const missing = [...new Set(tests.flatMap((test) => linkOf(test)?.target ?? []))].filter(
      (target) => !binaries.has(target),
    );
    if (missing.length > 0) await compile(missing);
    for (const test of tests) {
      const { file } = test.location;
      const link = linkOf(test);
      if (!link) {
        build.broken.push({ file, detail: `no \`mod\` leads from a Cargo target to ${file}` });
        continue;
      }
      const { command, names, error, trouble } = binaries.get(link.target) as Binary;
      build.trouble ??= trouble;
      if (error !== undefined) build.broken.push({ file, detail: error });
      const twins = namesakes.get(pathOf(test)) ?? [];
      if (twins.length > 1 && !isCompiledTwin(test, twins, crates)) continue;
      for (const name of namesOf(test, link, names)) {
        const args = ["--exact", name, "--color=never"];
        // Under a mutant, insta must not take the wrong output for the new snapshot.
        const env = { ...command?.env, INSTA_UPDATE: "no", RUST_BACKTRACE: "0" };
        build.launches.push({
          id: `${file}:${test.location.line} ${name}`,
          test,
          command: { ...(command as Command), args, env },
          read: readTest,
        });
      }
    }
    return build;
  };
}
