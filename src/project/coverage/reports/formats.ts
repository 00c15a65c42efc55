import { UsageError } from "../../../core/base/errors.js";
import { isTable, valueAt } from "../../../repo/formats/document.js";

/** What a report says of one file: each line, or Go block, with its weight and whether it ran. */
export interface FileReport {
  /** The paths under which the file may be found, most exact first. */
  paths: string[];
  units: Map<string | number, { weight: number; hit: boolean }>;
}

class Malformed extends Error {}

export function record({ units }: Pick<FileReport, "units">, key: string | number, hit: boolean, weight = 1): void {
  units.set(key, { weight, hit: hit || units.get(key)?.hit === true });
}

/** Tells the format from the content. */
export async function readReport(name: string, text: string): Promise<FileReport[]> {
  const content = text.replace(/^\uFEFF/, "");
  const start = content.trimStart();
  try {
    if (start.startsWith("<")) return await readCobertura(content);
    if (start.startsWith("{")) return readJsonReport(content);
    if (start.startsWith("mode:")) return readGoProfile(content.split(/\r\n?|\n/));
    if (/^(TN|SF):/m.test(start)) return readLcov(content.split(/\r\n?|\n/));
    throw new Malformed(
      start === "" ? "it is empty" : "it is not lcov, Cobertura, istanbul JSON, coverage.py JSON or a Go profile",
    );
  } catch (error) {
    if (!(error instanceof Malformed || error instanceof SyntaxError)) throw error;
    throw new UsageError(`Cannot read the coverage report ${name}: ${error.message}`);
  }
}

function readLcov(lines: string[]): FileReport[] {
  const files: FileReport[] = [];
  let open: FileReport | undefined;
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (line.startsWith("SF:")) {
      open = { paths: [line.slice(3)], units: new Map() };
      files.push(open);
    } else if (line.startsWith("DA:")) {
      const match = /^DA:(\d+),(-?[\d.e+]+)/.exec(line);
      if (!match || !open) throw new Malformed(`line ${index + 1} is not a DA record of a file`);
      record(open, Number(match[1]), Number(match[2]) > 0);
    } else if (line === "end_of_record") open = undefined;
  }
  if (open) throw new Malformed(`it is cut short: the record of ${open.paths[0]} has no end_of_record`);
  return files;
}

function readGoProfile(lines: string[]): FileReport[] {
  const files = new Map<string, FileReport>();
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (line === "" || line.startsWith("mode:")) continue;
    const [, path, block, statements, count] = /^(.+):(\d+\.\d+,\d+\.\d+)\s+(\d+)\s+(\d+)$/.exec(line) ?? [];
    if (!path || !block) throw new Malformed(`line ${index + 1} is not a block of a Go profile`);
    const file = files.get(path) ?? { paths: [path], units: new Map() };
    files.set(path, file);
    record(file, block, Number(count) > 0, Number(statements));
  }
  return [...files.values()];
}

async function readCobertura(text: string): Promise<FileReport[]> {
  const parser = (await import("sax")).default.parser(true);
  const files: FileReport[] = [];
  const sources: string[] = [];
  const open: string[] = [];
  parser.onerror = (error) => {
    throw new Malformed(`line ${parser.line + 1} is not valid XML: ${error.message.split("\n")[0]}`);
  };
  parser.ontext = (content) => {
    if (open.at(-1) === "source") sources.push(content.trim());
  };
  parser.onclosetag = () => open.pop();
  parser.onopentag = ({ name, attributes }) => {
    const { filename, number, hits, clover } = attributes as Record<string, string | undefined>;
    if (open.push(name) === 1 && (name !== "coverage" || clover)) throw new Malformed("it is XML, but not Cobertura");
    const file = files.at(-1);
    if (name === "class" && filename) {
      files.push({ paths: [...sources.map((source) => `${source}/${filename}`), filename], units: new Map() });
    } else if (name === "line" && file && !open.includes("method")) {
      if (Number.isNaN(Number(number) + Number(hits)))
        throw new Malformed(`line ${parser.line + 1} has no number or no hits`);
      record(file, Number(number), Number(hits) > 0);
    }
  };
  parser.write(text).close();
  return files;
}

function readJsonReport(text: string): FileReport[] {
  const data: Record<string, unknown> = JSON.parse(text);
  const isPython = isTable(data.meta) && isTable(data.files);
  const table = isPython ? data.files : isTable(data.coverageMap) ? data.coverageMap : data;
  return Object.entries(table as object).map(([path, entry]) => {
    const file: FileReport = { paths: [path], units: new Map() };
    if (isPython) {
      for (const key of ["executed_lines", "missing_lines"]) {
        const lines = valueAt(entry, key);
        if (!Array.isArray(lines)) throw new Malformed(`${path} has no ${key}`);
        for (const line of lines) record(file, line, key === "executed_lines");
      }
      return file;
    }
    const statements = valueAt(entry, "statementMap");
    if (!isTable(statements)) {
      throw new Malformed("it is JSON, but neither istanbul's coverage-final.json nor the output of `coverage json`");
    }
    for (const [id, span] of Object.entries(statements)) {
      record(file, Number(valueAt(span, "start", "line")), Number(valueAt(entry, "s", id)) > 0);
    }
    return file;
  });
}
