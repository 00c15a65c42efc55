import { directoryOf, joinPath } from "../../core/base/paths.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { type Document, isTable, type KeyPath, stringsOf, valueAt } from "../../repo/formats/document.js";
import { readIni } from "../../repo/formats/ini.js";
import { MAX_MATRIX_LEGS } from "../limits.js";
import type { Survey } from "../survey.js";
import { quoted } from "../words.js";
import type { Line } from "./makefile.js";

/** tox's settings in one form, whether they were written as INI or TOML. */
export interface ToxConfig {
  file: string;
  /** The environments that have a section of their own. */
  declared: string[];
  /** The lines of a setting. `section` is `tox`, `testenv`, `testenv:NAME` or any other INI section. */
  lines(section: string, key: string): Line[] | undefined;
  /** Every value of the sections in which a plugin maps CI's interpreters to environments. */
  mapped: string[];
}

/** `py{39,310}-a, b` as a list of names. */
export function expandNames(text: string): string[] {
  let names = (text.match(/(?:\{[^}]*\}|[^,\s])+/g) ?? []).map((name) => name.replace(/\s/g, ""));
  while (names.some((name) => /\{[^{}]*\}/.test(name))) {
    names = names.slice(0, MAX_MATRIX_LEGS).flatMap((name) => {
      const [group, list = ""] = /\{([^{}]*)\}/.exec(name) ?? [];
      return group ? list.split(",").map((item) => name.replace(group, () => item)) : name;
    });
  }
  return names;
}

export function readToxConfig(survey: Survey, file: string): ToxConfig | undefined {
  if (!/\[(tool\.)?tox\b|testenv|env_run_base|env_list/.test(survey.text(file) ?? "")) return undefined;
  const document = survey.document(file);
  if (!document || document.problem) return undefined;
  if (!file.endsWith(".toml")) return fromIni(document);
  const root = file.endsWith("pyproject.toml") ? ["tool", "tox"] : [];
  const legacy = valueAt(document.data, ...root, "legacy_tox_ini");
  if (typeof legacy !== "string") return valueAt(document.data, ...root) ? fromToml(document, root) : undefined;
  return fromIni(readIni(file, "\n".repeat(document.locate([...root, "legacy_tox_ini"]).line) + legacy));
}

export function findToxConfig(survey: Survey, directory: string): ToxConfig | undefined {
  const files = ["tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"].map((name) => joinPath(directory, name));
  const found = files.map((file) => survey.remember(readToxConfig, file)).find(Boolean);
  return found ?? (directory === "" ? undefined : findToxConfig(survey, directoryOf(directory)));
}

/** tox takes `passenv` and `pass_env` alike. */
function spellingIn(table: unknown, key: string): string | undefined {
  return Object.keys(table ?? {}).find((name) => name.replaceAll("_", "") === key.replaceAll("_", ""));
}

function fromIni({ file, data, locate }: Document): ToxConfig {
  const sections = data as Record<string, Record<string, string>>;
  const headers = new Map(Object.keys(sections).map((header) => [header.replace(/^tox:tox$/, "tox"), header]));
  for (const header of Object.keys(sections).filter((name) => name.startsWith("testenv:"))) {
    headers.delete(header);
    for (const name of expandNames(header.slice("testenv:".length))) headers.set(`testenv:${name}`, header);
  }
  const lines = (section: string, key: string): Line[] | undefined => {
    const header = headers.get(section) ?? "";
    const spelt = spellingIn(sections[header], key);
    if (spelt === undefined) return undefined;
    const result: Line[] = [];
    for (const [index, raw] of (sections[header]?.[spelt] ?? "").split("\n").entries()) {
      const text = raw.replace(/(^|\s)#.*/, "");
      const last = result.at(-1);
      if (last?.text.endsWith("\\")) last.text = `${last.text.slice(0, -1)} ${text}`;
      else if (text !== "") result.push({ text, location: locate([header, spelt, index]) });
    }
    return result;
  };
  const declared = [...headers.keys()].flatMap((name) => /^testenv:(.*)/.exec(name)?.[1] ?? []);
  const mapped = Object.keys(sections)
    .filter((name) => /^(gh|travis)/.test(name))
    .flatMap((name) => Object.values(sections[name] ?? {}));
  return { file, declared, lines, mapped };
}

function tomlWord(value: unknown): string {
  if (valueAt(value, "replace") === "posargs") return `{posargs:${quoted(stringsOf(valueAt(value, "default")))}}`;
  if (isTable(value)) return UNRESOLVED;
  return String(value).startsWith("{") ? String(value) : quoted([String(value)]);
}

function fromToml({ file, data, locate }: Document, root: KeyPath): ToxConfig {
  const lines = (section: string, key: string): Line[] | undefined => {
    const table = [
      ...root,
      ...(section === "tox"
        ? []
        : section === "testenv"
          ? ["env_run_base"]
          : ["env", section.slice("testenv:".length)]),
    ];
    const spelt = spellingIn(valueAt(data, ...table), key);
    if (spelt === undefined) return undefined;
    const value = valueAt(data, ...table, spelt);
    const location = locate([...table, spelt]);
    const texts =
      isTable(value) && !value.replace
        ? Object.entries(value).map(([name, item]) => `${name}=${isTable(item) ? UNRESOLVED : item}`)
        : [value]
            .flat()
            .map((item) =>
              Array.isArray(item) ? item.map(tomlWord).join(" ") : isTable(item) ? UNRESOLVED : String(item),
            );
    return texts.map((text) => ({ text, location }));
  };
  const mapped = Object.values(valueAt(data, ...root, "gh", "python") ?? {}).flatMap(stringsOf);
  return { file, declared: Object.keys(valueAt(data, ...root, "env") ?? {}), lines, mapped };
}
