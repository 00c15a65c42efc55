import { readdirSync } from "node:fs";
import { lazy, memoize } from "../../../core/base/memo.js";
import { baseName, joinPath } from "../../../core/base/paths.js";
import type { Test } from "../../../core/model/facts.js";
import { outlineOf } from "../../../languages/go/source.js";
import { escapeRegex } from "../../../repo/globs.js";
import { type Launch, type Reading, textIn } from "../compiled.js";
import { DEFAULT_TIMEOUT } from "../green-run.js";
import { type Command, type Exit, gistOf, runProcess } from "../process.js";
import type { RunOptions } from "../runner.js";
import type { Scratch } from "../scratch.js";

const MESSAGE = /^\s+Error:\s+(.+)|^\s+\S+\.go:\d+: (.+)|^((?:panic|fatal error): .+)/m;
const NOT_RUN: Reading = { status: "absent", detail: "go test did not run it" };

function select(name: string): string[] {
  const levels = name.split("/").map((level) => `^${escapeRegex(level)}$`);
  return ["-test.v", "-test.paniconexit0", `-test.run=${levels.join("/")}`];
}

function messageIn({ stdout, stderr }: Exit): string {
  const output = `${stdout}\n${stderr}`;
  return gistOf(MESSAGE.exec(output)?.slice(1).find(Boolean) ?? output.replace(/^(=== .*|--- .*|FAIL)$/gm, ""));
}

function readTest(name: string, exit: Exit): Reading {
  const said = (word: string): boolean => exit.stdout.includes(`--- ${word}: ${name} (`);
  // A `TestMain` can exit with 0 over a failure, and can fail after a pass, as a leak check does.
  if (said("FAIL") || exit.status !== 0) return { status: "failed", detail: messageIn(exit) };
  if (said("SKIP")) return { status: "absent", detail: "it skipped itself" };
  if (!said("PASS")) return NOT_RUN;
  const below = (word: string): boolean => exit.stdout.includes(`--- ${word}: ${name}/`);
  return below("SKIP") && !below("PASS")
    ? { status: "absent", detail: "its subtests skipped themselves" }
    : { status: "passed" };
}

/** For a framework that runs its own tests inside one of Go's, and has its own words for a pass. */
function readHosted(passed: RegExp, exit: Exit): Reading {
  if (exit.status !== 0) return { status: "failed", detail: messageIn(exit) };
  return passed.test(exit.stdout) ? { status: "passed" } : NOT_RUN;
}

/** Finds how to run each test of one package's binary by itself. */
export function launcherOf(
  scratch: Scratch,
  folder: string,
  binary: Command,
  { signal, altered, timeout = DEFAULT_TIMEOUT }: RunOptions,
): (test: Test) => Promise<Launch[]> {
  const functions = lazy(() =>
    readdirSync(binary.cwd)
      .filter((name) => name.endsWith("_test.go"))
      .flatMap((name) => {
        const text = textIn(scratch, joinPath(folder, name));
        return outlineOf(text).functions.map((found) => ({ ...found, body: text.slice(found.opens, found.end) }));
      }),
  );
  const entriesWith = (pattern: RegExp): string[] =>
    functions()
      .filter(({ name, owner, body }) => !owner && /^Test(?!Main$)/.test(name) && pattern.test(body))
      .map(({ name }) => name);
  const subtestsOf = memoize(async (entry) => {
    const purpose = altered ? undefined : "green";
    const { stdout } = await runProcess(scratch, { ...binary, args: select(entry), purpose, timeout, signal });
    return [...stdout.matchAll(/=== RUN +(\S+)/g)].map(([, name]) => name as string);
  });

  const compiledFiles = lazy(async () => {
    const args = ["list", "-f", '{{join .TestGoFiles "\\n"}}\n{{join .XTestGoFiles "\\n"}}'];
    const { stdout } = await runProcess(scratch, { ...binary, program: "go", args, timeout, signal });
    return stdout.split(/\r?\n/);
  });

  return async (test) => {
    const { name, suite, location } = test;
    // A file for another platform or tag may have a test of the same name as one that was compiled.
    if (test.gates.length > 0 && !(await compiledFiles()).includes(baseName(location.file))) return [];
    const launch = (id: string, args: string[], read: Launch["read"]): Launch => ({
      id: `${location.file}:${location.line} ${id}`,
      test,
      command: { ...binary, args: [...args, "-test.failfast"] },
      read,
    });
    const plain = (path: string): Launch => launch(path, select(path), (exit) => readTest(path, exit));
    const declared = functions().find((found) => found.name === name && found.owner === suite[0]);
    if (!declared) {
      const focus = [`-ginkgo.focus-file=${escapeRegex(`/${location.file}`)}$:${location.line}`, "-ginkgo.no-color"];
      return entriesWith(/\bRunSpecs\(/).map((entry) =>
        launch(`${entry} ${name}`, [...select(entry), ...focus], (exit) => readHosted(/ [1-9]\d* Passed \|/, exit)),
      );
    }
    if (!declared.owner) return [plain(name)];
    const method = `${declared.owner}\\.${name}`;
    if (/\*\s*(\w+\.)?C\b/.test(declared.signature)) {
      const focus = [`-check.f=^${method}$`, "-check.v"];
      return entriesWith(/\bTestingT\(/).map((entry) =>
        launch(`${entry} ${method}`, [...select(entry), ...focus], (exit) =>
          readHosted(new RegExp(`^PASS: .* ${method}\\s`, "m"), exit),
        ),
      );
    }
    // A suite's methods are subtests of whichever test starts it, at a depth that only a run shows.
    const naming = entriesWith(new RegExp(`(?<![\\p{L}\\d_])${declared.owner}(?![\\p{L}\\d_])`, "u"));
    const paths: string[] = [];
    for (const entry of naming.length > 0 ? naming : entriesWith(/suite/i)) {
      const started = (await subtestsOf(entry)).filter((path) => path.endsWith(`/${name}`));
      paths.push(...(started.length > 0 ? started : [`${entry}/${name}`]));
    }
    return paths.map(plain);
  };
}
