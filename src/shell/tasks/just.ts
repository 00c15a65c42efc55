import { directoryOf, joinPath } from "../../core/base/paths.js";
import { variableIn } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { Arguments } from "../arguments.js";
import { blind } from "../doubt.js";
import { applyFlags } from "../interpreter/builtins.js";
import { runScript } from "../interpreter/interpreter.js";
import { blockScript } from "../interpreter/scripts.js";
import type { ShellOptions } from "../interpreter/state.js";
import { MAX_LOOP_TURNS, MAX_WORD_LENGTH } from "../limits.js";
import { testsStartedBy } from "../programs/opaque.js";
import { forgiven, lose, type Status } from "../status.js";
import { ANY_VARIABLE, absolute, type Call, enter, resolvePath, type Survey, withVariables } from "../survey.js";
import type { Line } from "./makefile.js";

interface Recipe {
  name: string;
  parameters: string[];
  /** Each is a name and the expressions of its arguments. */
  dependencies: string[][];
  attributes: string;
  body: Line[];
}

class Justfile {
  readonly recipes: Recipe[] = [];
  readonly aliases = new Map<string, string>();
  readonly variables = new Map<string, { expression: string; exported: boolean }>();
  readonly settings = new Map<string, string>();
  readonly files = new Set<string>();
}

interface Scope {
  call: Call;
  justfile: Justfile;
  values: Map<string, string>;
}

const TOKEN = /(?:"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`|\([^()]*(?:\([^()]*\)[^()]*)*\)|[^\s"'`(])+/g;
const HEADER = /^@?([\w-]+)((?:\s(?:"[^"]*"|'[^']*'|[^:"'])*)?):(?!=)([^#]*)/;

function readJustfile(survey: Survey, file: string, justfile = new Justfile()): Justfile {
  let attributes = "";
  let open: Recipe | undefined;
  if (justfile.files.has(file) || !survey.snapshot.has(file)) return justfile;
  justfile.files.add(file);
  survey.configs.add(file);
  for (const [index, text] of (survey.text(file) ?? "").split("\n").entries()) {
    if (/^\s|^$/.test(text)) {
      open?.body.push({ text: text.trim(), location: { file, line: index + 1, column: text.search(/\S|$/) + 1 } });
      continue;
    }
    open = undefined;
    const [, keyword, name = "", value = "true"] =
      /^(?:(set|alias|export)\s+)?([\w-]+)\s*(?::=\s*(.*?))?\s*(?:#[^"']*)?$/.exec(text) ?? [];
    const imported = /^import\??\s+["'](.*)["']/.exec(text)?.[1];
    const header = HEADER.exec(text);
    if (text.startsWith("[")) attributes += text;
    else if (keyword === "set") justfile.settings.set(name, value);
    else if (keyword === "alias") justfile.aliases.set(name, value);
    else if (name) justfile.variables.set(name, { expression: value, exported: keyword === "export" });
    else if (imported) readJustfile(survey, joinPath(directoryOf(file), imported), justfile);
    else if (header) {
      const needs = (header[3]?.match(TOKEN) ?? []).filter((token) => token !== "&&");
      const dependencies = needs.map((token) => [...(token.replace(/^\((.*)\)$/, "$1").match(TOKEN) ?? [])]);
      open = {
        name: header[1] as string,
        parameters: header[2]?.match(TOKEN) ?? [],
        dependencies,
        attributes,
        body: [],
      };
      justfile.recipes.push(open);
      attributes = "";
    }
  }
  return justfile;
}

function evaluate(scope: Scope, expression: string): string {
  const parts = (expression.match(TOKEN) ?? []).map((token) => {
    const [, name = "", fallback] = /^env(?:_var|_var_or_default)?\(\s*["'](\w+)["']\s*(?:,(.*))?\)$/.exec(token) ?? [];
    if (name) return variableIn(scope.call.environment, name) ?? evaluate(scope, fallback ?? "");
    if (token === "+" || token === "/") return token === "/" ? token : "";
    if (token === "justfile_directory()") return absolute(scope.call.directory);
    if (token === "just_executable()") return "just";
    return /^("[^"]*"|'[^']*')$/.test(token) ? token.slice(1, -1) : variable(scope, token);
  });
  const text = parts.join("");
  return /^\s*if\b/.test(expression) || text.length > MAX_WORD_LENGTH ? UNRESOLVED : text;
}

function variable(scope: Scope, name: string): string {
  const declared = scope.justfile.variables.get(name);
  if (!scope.values.has(name) && declared) {
    scope.values.set(name, UNRESOLVED);
    scope.values.set(name, evaluate(scope, declared.expression));
  }
  return scope.values.get(name) ?? UNRESOLVED;
}

export function recipeNames(survey: Survey, file: string): string[] {
  return survey.remember(readJustfile, file).recipes.map(({ name }) => name);
}

export function runJust(outer: Call, words: string[]): Status {
  const { survey } = outer;
  const args = new Arguments(words, { valued: "-f --justfile -d --working-directory", untilOperand: true });
  if (args.has("-l --list -n --dry-run --version --fmt --summary --evaluate")) return [];
  const given = args.last("-f --justfile");
  const file = given
    ? resolvePath(outer.directory, given)
    : survey.findUp(outer.directory, "justfile", "Justfile", "JUSTFILE", ".justfile");
  if (file === undefined || !survey.snapshot.has(file) || args.has("--set"))
    return blind(outer, "a justfile that cannot be followed");
  const justfile = survey.remember(readJustfile, file);
  const call = args.has("-d --working-directory")
    ? enter(outer, args.last("-d --working-directory"))
    : { ...outer, directory: directoryOf(file) };
  const scope: Scope = { call, justfile, values: new Map() };
  const operands = [...args.operands];
  while (/^[\w-]+=/.test(operands[0] ?? "")) {
    const [name = "", ...value] = (operands.shift() as string).split("=");
    scope.values.set(name, value.join("="));
  }
  const status: Status = [];
  const first = justfile.recipes.find(({ attributes }) => /\bdefault\b/.test(attributes)) ?? justfile.recipes[0];
  do {
    const name = operands.shift() ?? first?.name ?? "";
    const { parameters = [] } = recipesNamed(justfile, name)[0] ?? {};
    const count = parameters.some((parameter) => /^[*+]/.test(parameter)) ? operands.length : parameters.length;
    status.push(...runRecipe(scope, name, operands.splice(0, count), new Set()));
  } while (operands.length > 0);
  return status;
}

/** One name may have a recipe for each platform. */
function recipesNamed({ recipes, aliases }: Justfile, name: string): Recipe[] {
  return recipes.filter((recipe) => recipe.name === (aliases.get(name) ?? name));
}

function runRecipe(outer: Scope, name: string, args: string[], done: Set<string>): Status {
  const { settings, variables } = outer.justfile;
  const recipes = recipesNamed(outer.justfile, name);
  if (recipes.length === 0 || done.size > MAX_LOOP_TURNS)
    return blind(outer.call, "a just recipe that cannot be followed");
  if (done.has(`${name} ${args}`)) return [];
  done.add(`${name} ${args}`);
  outer.call.survey.reached.add(`${outer.call.directory}:just:${name}`);
  return recipes.flatMap((recipe) => {
    const scope = { ...outer, values: new Map(outer.values) };
    const exportsAll = settings.get("export") === "true";
    const exported = [...variables].filter(([, declared]) => exportsAll || declared.exported).map(([key]) => key);
    for (const [index, parameter] of recipe.parameters.entries()) {
      const [, sigils = "", key = "", fallback = ""] = /^([*+$]*)([\w-]*)=?(.*)$/.exec(parameter) ?? [];
      const given = /[*+]/.test(sigils) ? args.slice(index) : args.slice(index, index + 1);
      const absent = fallback === "" && !sigils.includes("*") ? UNRESOLVED : evaluate(scope, fallback);
      scope.values.set(key, given.length > 0 ? given.join(" ") : absent);
      if (exportsAll || sigils.includes("$")) exported.push(key);
    }
    const needed = recipe.dependencies.flatMap(([needs = "", ...rest]) =>
      runRecipe(
        outer,
        needs,
        rest.map((item) => evaluate(scope, item)),
        done,
      ),
    );
    const folder =
      /working-directory[(:]\s*["'](.*?)["']/.exec(recipe.attributes)?.[1] ??
      settings.get("working-directory")?.slice(1, -1);
    const loads =
      [...settings.keys()].some((key) => key.startsWith("dotenv")) && outer.call.survey.named(/^\.env/).length > 0;
    const values = Object.fromEntries(exported.map((key) => [key, variable(scope, key)]));
    scope.call = withVariables(enter(outer.call, folder), values, loads ? [ANY_VARIABLE] : []);
    return [...needed, ...runBody(scope, recipe, args)];
  });
}

function runBody(scope: Scope, { body, attributes }: Recipe, args: string[]): Status {
  const { call, justfile } = scope;
  const [first] = body;
  if (!first) return [];
  const text = body
    .map((line) => line.text.replace(/\{\{(.*?)\}\}/g, (_, expression) => evaluate(scope, expression)))
    .join("\n");
  const whole = first.text.startsWith("#!") || /\bscript\b/.test(attributes);
  const interpreter = first.text.startsWith("#!")
    ? first.text
    : whole
      ? "sh -eu"
      : (justfile.settings.get("shell") ?? "sh");
  if (!/\b(ba|z|da)?sh\b/.test(interpreter)) {
    const started = testsStartedBy(text);
    return started?.length === 0 ? [] : blind(call, "a just recipe that is not shell", { languages: started });
  }
  const options: ShellOptions = {};
  applyFlags(options, /-.*/.exec(interpreter.replace(/["',\]]|-S /g, " "))?.[0].split(/\s+/) ?? []);
  if (whole) return runScript(call, blockScript(call.survey, text, first.location), options, args);
  let line = first.location.line;
  return text.split(/(?<!\\)\n/).flatMap((command) => {
    const location = { ...first.location, line };
    line += command.split("\n").length;
    const [prefix = ""] = /^[@-]*/.exec(command) ?? [];
    const status = runScript(call, blockScript(call.survey, command.slice(prefix.length), location), options, args);
    if (!prefix.includes("-")) return status;
    lose(call.job, status, forgiven(location, "the `-` prefix", "recipe"), command);
    return [];
  });
}
