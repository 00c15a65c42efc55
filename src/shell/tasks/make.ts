import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { Arguments } from "../arguments.js";
import { blind } from "../doubt.js";
import { applyFlags } from "../interpreter/builtins.js";
import { runScript } from "../interpreter/interpreter.js";
import { blockScript, joinScripts } from "../interpreter/scripts.js";
import type { Script, ShellOptions } from "../interpreter/state.js";
import { MAX_DEPTH } from "../limits.js";
import { forgiven, lose, type Status } from "../status.js";
import { type Call, type Context, enter, RELEVANT, resolvePath, withVariables } from "../survey.js";
import { quoted, splitWords } from "../words.js";
import { expand, stemOf, variableValue, wordsOf } from "./make-variables.js";
import { assign, type Line, type Makefile, type MakeRule, PATTERN_RULES, readMakefile } from "./makefile.js";

/** Carries the variables of a command line down to the makes that it starts. */
const OVERRIDES = "MAKEOVERRIDES";
const UNKNOWN_TARGETS = "make targets that are only known when it runs";

export function runMake(outer: Call, words: string[]): Status {
  const plain = words.filter(
    (word, index) => !/^(-j|--jobs)/.test(word) && !(words[index - 1] === "-j" && !/^[a-z-]/i.test(word)),
  );
  const args = new Arguments(plain, { valued: "-C --directory -f --file --makefile -I -o -W" });
  if (args.has("-n --dry-run --just-print -v --version -q -p")) return [];
  const call = args.all("-C --directory").reduce<Call>(enter, outer);
  const names = args.has("-f --file --makefile")
    ? args.all("-f --file --makefile")
    : ["GNUmakefile", "makefile", "Makefile"];
  const file = names.map((name) => resolvePath(call.directory, name)).find((path) => call.survey.snapshot.has(path));
  if (file === undefined) return blind(call, "a Makefile that is not in the repository");
  const operands = [...args.operands, ...args.rest];
  const goals = operands.filter((word) => !word.includes("="));
  if (call.job.origin === "manual" && goals.length > 0 && !RELEVANT.test(goals.join(" "))) return [];
  const make = openMakefile(
    call,
    file,
    operands.filter((word) => word.includes("=")),
    goals,
  );
  const first = variableValue(make, ".DEFAULT_GOAL") ?? targetsOf(make)[0];
  const done = new Set<string>();
  const status = (goals.length > 0 || args.wild ? goals : wordsOf(first ?? "")).flatMap((goal) =>
    build(make, call, goal, done),
  );
  if (args.wild) status.push(...blind(call, UNKNOWN_TARGETS));
  if (!args.has("-i --ignore-errors")) return status;
  lose(call.job, status, forgiven(call.location, "`make -i`", "recipe"));
  return [];
}

/** Follows each target that nothing has reached yet, as a person would run it. */
export function runUnreachedTargets(start: (name: string) => Call, file: string): void {
  const make = openMakefile(start("make"), file, [], []);
  for (const target of targetsOf(make)) {
    const written = rulesOf(make, target).flatMap(({ prerequisites, recipe }) => [
      ...prerequisites,
      ...recipe.map(({ text }) => text),
    ]);
    if (!RELEVANT.test([target, ...written].join(" "))) continue;
    if (make.context.survey.reached.has(`${make.context.directory}:make:${target}`)) continue;
    const call = start(`make ${target}`);
    build({ ...make, context: withVariables(call, { [OVERRIDES]: "" }) }, call, target, new Set());
  }
}

function targetsOf(make: Makefile): string[] {
  return [...make.rules.keys()].filter(
    (target) => !/^\.|%/.test(target) && rulesOf(make, target).some(({ assignments }) => assignments.length === 0),
  );
}

function rulesOf(make: Makefile, target: string): MakeRule[] {
  return make.rules.get(target) ?? [];
}

/** A large Makefile may start itself hundreds of times. */
function openedMakefiles(): Map<string, Makefile> {
  return new Map();
}

function openMakefile(call: Call, file: string, given: string[], goals: string[]): Makefile {
  const overrides = [...splitWords(call.environment.values[OVERRIDES] ?? ""), ...given];
  const context = withVariables(call, { [OVERRIDES]: quoted(overrides) });
  const opened = call.survey.remember(openedMakefiles);
  const key = JSON.stringify([file, call.directory, call.job.origin, context.environment]);
  const known = opened.get(key) ?? opened.get(key + goals);

  if (known) return { ...known, context };
  const { location } = call;
  const make: Makefile = {
    context,
    location,
    variables: new Map(),
    locals: {},
    depth: 0,
    files: [],
    rules: new Map(),
    exported: new Set(),
  };
  const builtIn = [
    "MAKE = make",
    "RM = rm -f",
    "SHELL = /bin/sh",
    "CC ?= cc",
    "CXX ?= g++",
    `MAKECMDGOALS = ${goals.join(" ")}`,
  ];
  for (const text of [...builtIn, ...overrides.map((word) => `override export ${word}`)])
    assign(make, { text, location });
  readMakefile(make, file);
  const readsGoals = make.files.some((name) => call.survey.text(name)?.includes("MAKECMDGOALS"));
  opened.set(readsGoals ? key + goals : key, make);
  return make;
}

function special(make: Makefile, name: string, target: string): boolean {
  return rulesOf(make, name).some(({ prerequisites }) => prerequisites.length === 0 || prerequisites.includes(target));
}

/** The rules for a target: its own, and if they hold no recipe, the most specific pattern rule whose needs have rules. */
function rulesFor(make: Makefile, target: string): { rule: MakeRule; stem: string }[] {
  const fitting = [...rulesOf(make, target), ...rulesOf(make, PATTERN_RULES)].flatMap((rule) => {
    const stem = stemOf(rule.target, target);
    return stem === undefined ? [] : [{ rule, stem: rule.pattern ? (stemOf(rule.pattern, target) ?? "") : stem }];
  });
  const own = fitting.filter(({ rule }) => rule.target === target || rule.assignments.length > 0);
  if (own.some(({ rule }) => rule.recipe.length > 0)) return own;

  const patterns = fitting.filter(
    ({ rule, stem }) =>
      rule.recipe.length > 0 &&
      (rule.target !== "%" || rule.prerequisites.every((name) => make.rules.has(name.replace("%", () => stem)))),
  );
  return [...own, ...patterns.sort((a, b) => a.stem.length - b.stem.length).slice(0, 1)];
}

function build(outer: Makefile, call: Call, target: string, done: Set<string>, depth = 0): Status {
  const { survey, directory } = call;
  if (done.has(target)) return [];
  if (depth > MAX_DEPTH || !survey.spend()) return blind(call, "make targets that are too many to follow");
  done.add(target);
  survey.reached.add(`${directory}:make:${target}`);
  const rules = isResolved(target) ? rulesFor(outer, target) : [];
  if (rules.length === 0) {
    const unseen = depth === 0 || (/test/.test(target) && outer.incomplete && !/[./]/.test(target));
    return unseen ? blind(call, "a make target whose rule cannot be found") : [];
  }
  const changes = rules.some(
    ({ rule }) => rule.assignments.length > 0 || rule.recipe.some(({ text }) => text.includes("$(eval")),
  );
  const make = changes ? { ...outer, variables: new Map(outer.variables), exported: new Set(outer.exported) } : outer;
  for (const line of rules.flatMap(({ rule }) => rule.assignments)) assign(make, line);
  const needs = rules.flatMap(({ rule, stem }) => rule.prerequisites.map((name) => name.replace("%", () => stem)));
  const status = needs.flatMap((name) => build(make, call, name, done, depth + 1));
  const onlyNeeds = rules.every(({ rule }) => rule.recipe.length === 0);
  if (
    onlyNeeds &&
    /test|check|ci|all/.test(target) &&
    (!needs.every(isResolved) || (make.incomplete && status.length === 0))
  ) {
    status.push(...blind(call, UNKNOWN_TARGETS));
  }
  for (const { rule, stem } of rules) {
    const locals = { "@": target, "*": stem, "<": needs[0] ?? "", "^": needs.join(" ") };
    status.push(...runRecipe({ ...make, locals }, target, rule.recipe));
  }
  return status;
}

const exportedValues = new WeakMap<Makefile["variables"], Record<string, string>>();

function recipeContext(make: Makefile): Context {
  const { context, variables } = make;
  const isExported = (name: string): boolean =>
    make.exportsAll || make.exported.has(name) || Object.hasOwn(context.environment.values, name);
  const values =
    exportedValues.get(variables) ??
    Object.fromEntries([...variables.keys()].filter(isExported).map((name) => [name, variableValue(make, name) ?? ""]));
  exportedValues.set(variables, values);
  return withVariables(context, values);
}

function runRecipe(make: Makefile, target: string, recipe: Line[]): Status {
  if (recipe.length === 0) return [];
  const context = recipeContext(make);
  const shell = splitWords(expand(make, "$(SHELL) $(.SHELLFLAGS)"));
  const unread = shell.includes(UNRESOLVED);
  const options: ShellOptions = { errexit: unread || special(make, ".POSIX", target), pipefail: unread };
  applyFlags(
    options,
    shell.filter((word) => /^[-+]|^(pipefail|errexit|nounset)$/.test(word)),
  );
  const lines = recipe.flatMap(({ text, location }) =>
    expand({ ...make, location }, text)
      .split(/(?<!\\)\n/)
      .map((line) => {
        const [prefix = ""] = /^[\s@+-]*/.exec(line) ?? [];
        return {
          location,
          ignored: prefix.includes("-"),
          script: blockScript(context.survey, line.slice(prefix.length), location),
        };
      }),
  );
  const whole = joinScripts(lines.map(({ script }) => script) as [Script]);
  const steps = special(make, ".ONESHELL", target)
    ? lines.slice(0, 1).map((line) => ({ ...line, script: whole }))
    : lines;
  return steps.flatMap(({ script, ignored, location }) => {
    const status = runScript(context, script, options);
    if (!ignored && !special(make, ".IGNORE", target)) return status;
    lose(context.job, status, forgiven(location, ignored ? "the `-` prefix" : "`.IGNORE`", "recipe"), script.text);
    return [];
  });
}
