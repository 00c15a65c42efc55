import { addTo } from "../../core/base/order.js";
import { all, not } from "../../core/ci/truth.js";
import { isResolved } from "../../core/ci/words.js";
import { type Truth, UNRESOLVED } from "../../core/model/ci.js";
import type { Location } from "../../core/model/snapshot.js";
import { filesAt } from "../patterns.js";
import { absolute, resolvePath, type Survey } from "../survey.js";
import { expand, indexOutside, type MakeScope, splitArguments, variableValue, wordsOf } from "./make-variables.js";

export interface Line {
  text: string;
  location: Location;
}

export interface MakeRule {
  target: string;
  /** The pattern of a static pattern rule. */
  pattern?: string;
  prerequisites: string[];
  recipe: Line[];
  /** Assignments that hold for this target and what it needs. */
  assignments: Line[];
}

export interface Makefile extends MakeScope {
  files: string[];
  /** By target, or under `PATTERN_RULES`. */
  rules: Map<string, MakeRule[]>;
  exported: Set<string>;
  exportsAll?: boolean;
  /** It includes or generates rules that we could not read. */
  incomplete?: boolean;
}

export const PATTERN_RULES = "%";

const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)([^\s:=#]+?)\s*(:{0,3}=|[?+!]=)\s*(.*)$/s;

/** Under a condition that we cannot decide, a variable that changes is unresolved from then on. */
export function assign(make: Makefile, { text, location }: Line, certain = true): boolean {
  const [, modifiers = "", rawName, operator = "", value = ""] = ASSIGNMENT.exec(text) ?? [];
  if (rawName === undefined) return false;
  const name = expand(make, rawName);
  const old = make.variables.get(name);
  const inherited = make.context.environment.values[name];
  if (modifiers.includes("export")) make.exported.add(name);
  const fixed = modifiers.includes("override");
  if ((old?.fixed && !fixed) || (operator === "?=" && (old || inherited !== undefined))) return true;
  const simple = operator === "+=" ? old?.simple : /^[:!]/.test(operator);
  const own = !certain
    ? UNRESOLVED
    : simple
      ? expand({ ...make, location }, operator === "!=" ? `$(shell ${value})` : value)
      : value;
  const before = operator === "+=" ? (old?.text ?? inherited) : undefined;
  make.variables.set(name, { text: before ? `${before} ${own}` : own, simple, fixed, location });
  return true;
}

/** Continued lines are joined. `code` is the line as make reads it outside a recipe; a comment has none. */
function logicalLines(survey: Survey, file: string): (Line & { code: string })[] {
  let line = 1;
  return (survey.text(file) ?? "").split(/(?<!\\)\n/).map((text) => {
    const location = { file, line, column: Math.max(0, text.search(/\S/)) + 1 };
    line += text.split("\n").length;
    return {
      text,
      location,
      code: text
        .replace(/\\\n\s*/g, " ")
        .replace(/(?<!\\)#.*/s, "")
        .trim(),
    };
  });
}

function holds(make: Makefile, directive: string, rest: string): Truth {
  const written = rest.startsWith("(")
    ? splitArguments(rest.slice(1, -1))
    : (rest.match(/"[^"]*"|'[^']*'/g) ?? []).map((side) => side.slice(1, -1));
  const sides = directive.endsWith("def")
    ? [variableValue(make, expand(make, rest).trim()) ?? "", ""]
    : written.map((side) => expand(make, side).trim());
  const equal = sides.every(isResolved) ? sides[0] === sides[1] : undefined;
  return directive === "ifeq" || directive === "ifndef" ? equal : not(equal);
}

export function readMakefile(make: Makefile, file: string): void {
  const { survey } = make.context;
  survey.configs.add(file);
  make.files.push(file);
  make.variables.set("MAKEFILE_LIST", {
    text: make.files.map(absolute).join(" "),
    simple: true,
    location: make.location,
  });
  const lines = survey.remember(logicalLines, file);
  /** For each open conditional: whether its present arm holds, and whether a later one can. */
  const conditions: { arm: Truth; rest: Truth }[] = [];
  let open: MakeRule[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as (typeof lines)[number];
    if (line.code === "" && !line.text.startsWith("\t")) continue;
    const active = all(conditions, ({ arm }) => arm);
    if (line.text.startsWith("\t") && open.length > 0) {
      if (active !== false) for (const rule of open) rule.recipe.push(line);
      continue;
    }
    const text = line.code;
    make.location = line.location;
    const [, otherwise, directive, rest = ""] = /^(else\b\s*)?(?:(ifn?eq|ifn?def)\b\s*(.*))?$/.exec(text) ?? [];
    const defined = /^(?:(?:export|override)\s+)*define\s+([^\s=:]+)/.exec(text)?.[1];
    if (otherwise || directive) {
      const reached = otherwise ? conditions.pop()?.rest : true;
      const own = directive ? holds(make, directive, rest) : true;
      conditions.push({ arm: all([reached, own], (truth) => truth), rest: all([reached, not(own)], (truth) => truth) });
    } else if (text === "endif") {
      conditions.pop();
    } else if (defined) {
      const body: string[] = [];
      while (++index < lines.length && !/^\s*endef\b/.test(lines[index]?.text ?? ""))
        body.push(lines[index]?.text ?? "");
      if (active !== false) assign(make, { ...line, text: `${defined} = ${body.join("\n")}` });
    } else if (text !== "" && active !== false) {
      const [, optional, included] = /^(-|s)?include\s+(.*)/.exec(text) ?? [];
      open = included || assign(make, { ...line, text }, active === true) ? [] : readRule(make, { ...line, text });
      for (const path of wordsOf(expand(make, included ?? ""))) include(make, path, Boolean(optional));
    }
  }
}

function include(make: Makefile, path: string, optional: boolean): void {
  const { survey, directory } = make.context;
  const found = filesAt(survey.snapshot, resolvePath(directory, path));
  if (found.length === 0 && !optional && !/env/.test(path)) make.incomplete = true;
  for (const name of found) if (!make.files.includes(name)) readMakefile(make, name);
}

function readRule(make: Makefile, { text, location }: Line): MakeRule[] {
  const exported = /^export\b(.*)/.exec(text)?.[1];
  const colon = indexOutside(text, ":");
  if (exported !== undefined && colon < 0) {
    const names = wordsOf(expand(make, exported));
    make.exportsAll ||= exported === "" || !names.every(isResolved);
    for (const name of names) make.exported.add(name);
  }
  if (text.includes("$(eval")) make.incomplete = true;
  if (colon < 0) return [];
  const rest = text
    .slice(colon + 1)
    .replace(/^:/, "")
    .trim();
  const assignments = ASSIGNMENT.test(rest) ? [{ text: rest, location }] : [];
  const semicolon = assignments.length > 0 ? -1 : indexOutside(rest, ";");
  const needs = assignments.length > 0 ? "" : expand(make, semicolon < 0 ? rest : rest.slice(0, semicolon));
  const [prerequisites = "", pattern] = needs.split(/:(?:\s|$)/).reverse();
  const rules = wordsOf(expand(make, text.slice(0, colon))).map((target) => ({
    target,
    pattern: pattern?.trim(),
    prerequisites: wordsOf(prerequisites).filter((word) => word !== "|"),
    recipe: semicolon < 0 ? [] : [{ text: rest.slice(semicolon + 1), location }],
    assignments,
  }));
  for (const rule of rules) addTo(make.rules, rule.target.includes("%") ? PATTERN_RULES : rule.target, rule);
  return rules;
}
