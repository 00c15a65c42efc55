import type { Snapshot } from "../../core/model/snapshot.js";
import { lazy } from "../../core/text/memo.js";
import { baseName, directoryOf, isWithin, languageOf, relativeTo } from "../../core/text/paths.js";
import { withoutComments } from "../coverage/code-text.js";
import { escapeRegex } from "../coverage/patterns.js";
import { packageOf } from "../coverage/production.js";
import type { Entry } from "./entries.js";

const STARTS_PROCESS =
  /child_process|execa|\b(spawn|exec|execFile|fork)(Sync)?\(|\bzx\b|shelljs|jake|webServer|subprocess|pexpect|runpy|os\.system|script_runner|pytester|exec\.Command|testscript|gexec|icmd\.|\bCommand\b|cargo_bin|CARGO_BIN_EXE|trycmd|snapbox|escargot/;
const IMPORT = /(\bfrom|\bimport|\brequire\(|\bmock\()\s*["'][^"'\n]*["']/g;

interface Launcher {
  path: string;
  text: string;
}

/** Tells whether some test, or its support, starts an entry point. Commands are built in too many ways to follow. */
export function spawnFinder(snapshot: Snapshot, testFiles: string[]): (entry: Entry) => boolean {
  const tests = lazy(() => testFiles.map((path) => ({ path, text: snapshot.read(path) ?? "" })));
  const launchers = lazy(
    () => new Set(tests().filter(({ path, text }) => !languageOf(path) || STARTS_PROCESS.test(text))),
  );
  const says = ({ path, text }: Launcher, pattern: RegExp): boolean => {
    const language = languageOf(path);
    return pattern.test(text) && pattern.test((language ? withoutComments(text, language) : text).replace(IMPORT, ""));
  };
  return (entry) => {
    if (launchers().size === 0) return false;
    const home = packageOf(snapshot, entry.file);
    const { anywhere, inLauncher, nearby } = spellingsOf(entry, relativeTo(entry.file, home));
    const asWord = new RegExp(`(^|[\\s/"'(])${escapeRegex(entry.name)}([\\s"')]|$)`, "m");
    return tests().some((test) => {
      if (anywhere && says(test, anywhere)) return true;
      if (!launchers().has(test)) return false;
      if (!languageOf(test.path)) return entry.kind !== "server" && says(test, asWord);
      return says(test, inLauncher) || (nearby !== undefined && isWithin(test.path, home) && says(test, nearby));
    });
  };
}

/** What names the entry in any test file, in one that starts processes, and in such a one of its own package. */
function spellingsOf(
  { kind, name, file, alias }: Entry,
  path: string,
): { anywhere?: RegExp; inLauncher: RegExp; nearby?: RegExp } {
  const quoted = (word: string): string => `["'\`/]${escapeRegex(word)}(\\.exe)?["'\` ]`;
  const stems = [file, alias ?? file].map((target) => escapeRegex(baseName(target).replace(/\.\w+$/, ""))).join("|");
  switch (languageOf(file)) {
    case "javascript": {
      const withoutExtension = escapeRegex((alias ?? path).replace(/\.\w+$/, ""));
      const byScript = `(npm|pnpm|yarn|bun)\\W+(run\\W+)?(start|dev|serve|preview)\\b`;
      return {
        anywhere: new RegExp(`["'\`/ ](${stems})\\.[cm]?[jt]sx?\\b`),
        inLauncher: new RegExp(`${withoutExtension}\\b|${kind === "server" ? byScript : quoted(name)}`),
        nearby: kind === "bin" ? /\.bin\b(?!\/)|\{[^{}]{0,80}\bbin\b[^{}]{0,80}\}\s*=/ : /\.main\b/,
      };
    }
    case "python":
      return {
        inLauncher: new RegExp(
          `${quoted(name)}|(-m|run_module)\\W+([\\w.]+\\.)?${escapeRegex(alias ?? name)}["' ]|["'/ ]${escapeRegex(baseName(file))}`,
        ),
      };
    case "go":
      return {
        inLauncher: new RegExp(
          directoryOf(path) === "" ? quoted(name) : `${quoted(name)}|${escapeRegex(directoryOf(path))}\\b`,
        ),
        ...(directoryOf(path) === "" && { nearby: /"go",\s*"(build|run|install)"/ }),
      };
    default:
      return {
        anywhere: new RegExp(`(CARGO_BIN_EXE_|cargo_bin\\w*!?\\(\\s*")${escapeRegex(name)}"`),
        inLauncher: new RegExp(quoted(name)),
        ...(path === "src/main.rs" && {
          nearby: /CARGO_PKG_NAME|crate_name!|cargo_bin\w*!\(\)|main_binary|trycmd|"run"/,
        }),
      };
  }
}
