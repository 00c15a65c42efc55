import { packageOf } from "../../core/base/file-kinds.js";
import { memoize } from "../../core/base/memo.js";
import { baseName, directoryOf, isWithin, languageOf, relativeTo } from "../../core/base/paths.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { withoutComments } from "../../languages/scan.js";
import { escapeRegex } from "../../repo/globs.js";
import type { Entry } from "./entries.js";

const STARTS_PROCESS =
  /child_process|execa|(?<!\.)\b(exec|fork)\(|\b(spawn(Sync)?|exec(File)?Sync|execFile)\(|\b(zx|shelljs|jake|webServer)\b|subprocess|pexpect|runpy|spec_from_file_location|os\.system|script_runner|pytester|exec\.Command|testscript|gexec|icmd\.|\bCommand::|cargo_bin|CARGO_BIN_EXE|trycmd|snapbox|escargot/;
const IMPORT = /(\bfrom|\bimport|\brequire\(|\bmock\()\s*["'][^"'\n]*["']|^import \([^)]*\)/gm;
const DECLARES_TESTS = /^[ \t]*(it|test|describe)[.(]/m;

interface Spellings {
  /** Enough in a file that starts processes. */
  anywhere: RegExp;
  /** Enough in such a file of the entry's own package. */
  nearby?: RegExp;
  /** Enough in that package's test support, which may keep the path for another file to start. */
  inSupport?: RegExp;
}

/** Tells whether some test, or its support, starts an entry point. Commands are built in too many ways to follow. */
export function spawnFinder(snapshot: Snapshot, testFiles: string[]): (entry: Entry) => boolean {
  const textOf = (path: string): string => snapshot.read(path) ?? "";
  const startsProcess = memoize((path) => !languageOf(path) || STARTS_PROCESS.test(textOf(path)));
  const says = (path: string, pattern: RegExp | undefined): boolean => {
    if (!pattern?.test(textOf(path))) return false;
    const language = languageOf(path);
    return pattern.test((language ? withoutComments(textOf(path), language) : textOf(path)).replace(IMPORT, ""));
  };
  return (entry) => {
    const home = packageOf(snapshot, entry.file);
    const { anywhere, nearby, inSupport } = spellingsOf(entry, relativeTo(entry.file, home));
    const inShell = new RegExp(`(^|[\\s/"'(])${escapeRegex(entry.name)}([\\s"')]|$)`, "m");
    return testFiles.some((path) => {
      if (!languageOf(path)) return says(path, entry.kind === "server" ? anywhere : inShell);
      const isOwn = isWithin(path, home);
      const names = entry.kind === "server" ? [home] : [baseName(home), entry.name];
      if (!isOwn && !names.some((name) => textOf(path).includes(name))) return false;
      if (startsProcess(path)) return says(path, anywhere) || (isOwn && (says(path, nearby) || says(path, inSupport)));
      return isOwn && says(path, inSupport) && !DECLARES_TESTS.test(textOf(path)) && testFiles.some(startsProcess);
    });
  };
}

/** A string that opens a command line, or ends a path, with that word. */
function asCommand(word: string): string {
  return `([(\\[=/]|["'],)\\s*f?["'\`]((npx|uv run|poetry run) |[^\\s"']*/)?${escapeRegex(word)}(\\.exe)?["'\` ]`;
}

/** The end of a path, whole or joined from pieces. A name that many files have needs its folder. */
function asPath(path: string): string {
  const stem = escapeRegex(baseName(path).replace(/\.\w+$/, ""));
  const folder = escapeRegex(baseName(directoryOf(path)));
  if (folder === "") return `["'\`/ ]${stem}\\.\\w*[jty]s?x?\\b`;
  const inFolder = `\\b${folder}[/"'\`,\\s]{1,12}${stem}(\\.\\w+)?["'\` ]`;
  return /^(index|main|__\w+__)$/.test(stem) ? inFolder : `${inFolder}|["'\`/ ]${stem}\\.([cm]?[jt]s|py)\\b`;
}

function spellingsOf({ kind, name, file, alias = name }: Entry, path: string): Spellings {
  const language = languageOf(file);
  if (language === "javascript") {
    const paths = `${asPath(path)}|${asPath(alias)}`;
    const byScript = String.raw`(npm|pnpm|yarn|bun)\W+(run\W+)?(start|dev|serve|preview)\b`;
    return {
      anywhere: new RegExp(`${paths}|${kind === "server" ? byScript : asCommand(name)}`),
      nearby: kind === "bin" ? /\.bin\b(?!\/)|\{[^{}]{0,80}\bbin\b[^{}]{0,80}\}\s*=/ : /\.main\b/,
      inSupport: new RegExp(paths),
    };
  }
  if (language === "python") {
    const asModule = `(-m|run_module)\\W+([\\w.]+\\.)?${escapeRegex(alias)}["' ]`;
    return { anywhere: new RegExp(`${asCommand(name)}|${asModule}|${asPath(path)}`) };
  }
  if (language === "go") {
    const folder = directoryOf(path);
    if (folder === "") return { anywhere: new RegExp(asCommand(name)), nearby: /"go",\s*"(build|run|install)"/ };
    const asPackage = folder.split("/").map(escapeRegex).join('[/", ]{1,4}');
    return { anywhere: new RegExp(`${asCommand(name)}|${asPackage}[/"]`) };
  }
  const anywhere = new RegExp(`CARGO_BIN_EXE_${escapeRegex(name)}"|${asCommand(name)}`);
  const byDefault = /CARGO_PKG_NAME|crate_name!|cargo_bin\w*!\(\)|main_binary|trycmd|"cargo"[^;]*"run"/;
  return path === "src/main.rs" ? { anywhere, nearby: byDefault } : { anywhere };
}
