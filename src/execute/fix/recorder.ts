import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { directoryOf, joinPath } from "../../core/base/paths.js";
import type { Caught, Seen } from "../../core/model/fix.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { agentPath } from "../runners/agent-path.js";
import type { Scratch } from "../runners/scratch.js";
import { readDebug } from "./debug-text.js";

/** Puts statements into tests that write down the values which the tests hold, and reads what they wrote. */

export interface Entry {
  id: number;
  values: Seen[];
  /** Since the entry before, the process has tried to reach another machine. */
  remote?: boolean;
  /** Since then, it has asked for the present hour or day. */
  calendar?: boolean;
  /** Since then, it has started a program or missed a module, or has asked for a port or a variable that is not set. */
  installed?: "needed" | "asked";
  /** Since its opening statement. */
  caught?: Caught;
  /** Whether production code has met any error since then. Undefined where that cannot be seen. */
  raised?: boolean;
}

interface Probe {
  /** One line. */
  statement(id: number, values: string[], journal: string): string;
  /** One line that goes before the call. */
  opening?(id: number): string;
  /** The test file with what those statements need, and any further files. */
  files(file: string, text: string, journal: string, root: string): [path: string, text: string][];
}

const quote = JSON.stringify;

function sourceOf(name: string): string {
  return readFileSync(agentPath(`fix/${name}`), "utf8");
}

/** What is added goes at the end of a file, since its head may hold a pragma and its lines must stay where they are. */
const PROBES: Record<LanguageId, Probe> = {
  javascript: {
    // The semicolon ends a line before it that has none.
    statement: (id, values) => `;crucibleSaw(${[id, ...values].join(", ")});`,
    opening: (id) => `;crucibleSaw(${id});`,
    files(file, text, journal) {
      const install = `globalThis.crucibleRecorder || new Function("journal", ${quote(sourceOf("seen.js"))})(${quote(journal)})`;
      const declared = `function crucibleSaw(...all) { ${install}; if (all.length) globalThis.crucibleRecorder(...all); }`;
      return [[file, `${text}\n// @ts-ignore\n${declared} crucibleSaw();\n`]];
    },
  },
  python: {
    statement: (id, values) => `_crucible["saw"](${[id, ...values].join(", ")})`,
    opening: (id) => `_crucible["watch"](${id})`,
    files: (file, text, journal, root) => [
      [file, `${text}\n_crucible = ${quote({ journal, root })}\nexec(${quote(sourceOf("seen.py"))}, _crucible)\n`],
    ],
  },
  go: {
    statement: (id, values) =>
      `crucibleSaw(${[id, ...values.map((value) => (/^[\w.]+$/.test(value) ? `&${value}` : `&[]interface{}{${value}}[0]`))].join(", ")})`,
    files(file, text, journal) {
      const name = /^package (\w+)/m.exec(text)?.[1];
      const probe = sourceOf("seen.go")
        .replace("package seen", `package ${name}`)
        .replace('"JOURNAL"', () => quote(journal));
      return [
        [file, text],
        [joinPath(directoryOf(file), `crucible_${name}_seen_test.go`), probe],
      ];
    },
  },
  rust: {
    statement(id, values, journal) {
      const texts = values.map((value) => `(&&&&&crucible_seen::Seen(&(${value}))).crucible_text()`);
      const probe = sourceOf("seen.rs")
        .replace(/^\s*\/\/.*/gm, "")
        .replace(/\s*\n\s*/g, " ");
      return `{ ${probe} use crucible_seen::*; saw(${quote(journal)}, ${id}, &[${texts.join(", ")}]); }`;
    },
    files: (file, text) => [[file, text]],
  },
};

function entryOf(line: string): Entry | undefined {
  if (!line.startsWith("{")) {
    const [id, ...values] = line.split("\0");
    return id ? { id: Number(id), values: values.map(readDebug) } : undefined;
  }
  try {
    return JSON.parse(line);
  } catch {
    // The process was ended in the middle of the line.
    return undefined;
  }
}

export class Recorder {
  private readonly journal: string;

  constructor(private readonly scratch: Scratch) {
    this.journal = join(scratch.folder("seen"), "journal");
    writeFileSync(this.journal, "");
  }

  statement(language: LanguageId, id: number, values: string[]): string {
    return PROBES[language].statement(id, values, this.journal);
  }

  opening(language: LanguageId, id: number): string | undefined {
    return PROBES[language].opening?.(id);
  }

  files(language: LanguageId, file: string, text: string): [path: string, text: string][] {
    return PROBES[language].files(file, text, this.journal, this.scratch.root);
  }

  /** What has been recorded since the last call. */
  take(): Entry[] {
    const lines = readFileSync(this.journal, "utf8").split("\n");
    writeFileSync(this.journal, "");
    return lines.flatMap((line) => entryOf(line) ?? []);
  }
}
