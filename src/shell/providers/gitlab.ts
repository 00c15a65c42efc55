import { joinPath } from "../../core/base/paths.js";
import { variableIn } from "../../core/ci/words.js";
import { type Environment, UNRESOLVED } from "../../core/model/ci.js";
import type { Location } from "../../core/model/snapshot.js";
import {
  type Document,
  isTable,
  type KeyPath,
  listOf,
  stringsOf,
  tableOf,
  valueAt,
} from "../../repo/formats/document.js";
import { REFERENCE } from "../../repo/formats/yaml.js";
import { blind } from "../doubt.js";
import { runScript } from "../interpreter/interpreter.js";
import { joinScripts, yamlScript } from "../interpreter/scripts.js";
import type { Script } from "../interpreter/state.js";
import { MAX_COMMANDS_PER_JOB, MAX_DEPTH } from "../limits.js";
import { filesAt } from "../patterns.js";
import { forgiven, lose, type Status } from "../status.js";
import { ANY_VARIABLE, type Call, ROOT, type Survey, startJob, through, withVariables } from "../survey.js";
import { openConfig, SET_IN_SETTINGS } from "./config.js";
import { combinations } from "./matrix.js";

/** A value, with where it is written. */
interface Found {
  document: Document;
  path: KeyPath;
  value: unknown;
}

const NOT_A_JOB =
  /^(\..*|default|include|stages|variables|workflow|image|services|cache|before_script|after_script|spec)$/;
const NOT_TESTING = /Security\/|SAST|Secret|Scanning|Code-Quality|Workflows\//i;

function child({ document, path, value }: Found, ...keys: KeyPath): Found {
  return { document, path: [...path, ...keys], value: valueAt(value, ...keys) };
}

function placeOf({ document, path }: Found): Location {
  return document.locate(path);
}

export function readGitLab(survey: Survey, file = ".gitlab-ci.yml"): void {
  if (!survey.wanted(file)) return;
  const pipeline = new Pipeline(survey);
  pipeline.include(file);
  const names = new Set(pipeline.roots.flatMap(({ value }) => Object.keys(tableOf(value))));
  for (const name of names) if (!NOT_A_JOB.test(name)) pipeline.runJob(name);
}

class Pipeline {
  /** Each file, those that win first. */
  readonly roots: Found[] = [];

  constructor(private readonly survey: Survey) {}

  include(file: string): void {
    const { survey } = this;
    const document = this.roots.some((root) => root.document.file === file) ? undefined : openConfig(survey, file);
    if (!document) return;
    survey.reached.add(file);
    this.roots.push({ document, path: [], value: document.data });
    for (const entry of listOf(valueAt(document.data, "include")).toReversed()) {
      const files = this.localFiles(entry);
      for (const each of files) this.include(each);
      if (files.length > 0 || NOT_TESTING.test(JSON.stringify(entry))) continue;
      blind(
        through(startJob(survey, "include", "ci"), document.locate(["include"]), "includes a file"),
        "an included file that is not in the repository",
      );
    }
  }

  private localFiles(entry: unknown): string[] {
    const [local] = stringsOf(isTable(entry) ? entry.local : entry);
    if (local === undefined) return [];
    return [...filesAt(this.survey.snapshot, joinPath(local.replace(/\*\*(?=[^/])/, "**/*")))];
  }

  /** Every definition of a job's key, those that win first: the job's own, then its later parents'. */
  private definitions(name: string, key: string, depth = 0): Found[] {
    const jobs = this.roots.map((root) => child(root, name));
    const parents =
      depth < 11 && this.survey.spend() ? stringsOf(jobs.map((job) => child(job, "extends").value).find(Boolean)) : [];
    const own = jobs.map((job) => child(job, key)).filter(({ value }) => value !== undefined);
    return [...own, ...parents.toReversed().flatMap((parent) => this.definitions(parent, key, depth + 1))];
  }

  /** A value as a flat list, with each `!reference` replaced by what it names. */
  private items(found: Found | undefined, depth = 0): Found[] {
    if (!found || found.value === null || depth > MAX_DEPTH || !this.survey.spend()) return [];
    if (Array.isArray(found.value))
      return found.value.flatMap((_, index) => this.items(child(found, index), depth + 1));
    const [name, key, ...rest] = stringsOf(valueAt(found.value, REFERENCE));
    if (name === undefined) return [found];
    const target = key === undefined ? this.global(name)[0] : this.definitions(name, key)[0];
    return target ? this.items(child(target, ...rest), depth + 1) : [{ ...found, value: UNRESOLVED }];
  }

  private global(...path: KeyPath): Found[] {
    return this.roots.map((root) => child(root, ...path)).filter(({ value }) => value !== undefined);
  }

  runJob(name: string): void {
    const { survey } = this;
    survey.jobBudget = MAX_COMMANDS_PER_JOB.ci;
    const setting = (key: string): Found | undefined => this.definitions(name, key)[0];
    const inherited = (key: string): Found | undefined =>
      setting(key) ?? this.global("default", key)[0] ?? this.global(key)[0];
    const rules = this.items(setting("rules")).filter(({ value }) => valueAt(value, "when") !== "never");
    if (setting("when")?.value === "never" || (setting("rules") && rules.length === 0)) return;
    const start = through(
      startJob(survey, name, "ci", this.provided()),
      placeOf(this.global(name)[0] as Found),
      `job \`${name}\``,
    );
    if (setting("trigger")) {
      this.trigger(start, setting("trigger")?.value);
      return;
    }
    const tables = [...this.definitions(name, "variables"), ...this.global("variables")]
      .toReversed()
      .flatMap((found) => this.items(found));
    const overrides = [...rules, ...this.items(this.global("workflow", "rules")[0])].flatMap(({ value }) =>
      Object.keys(tableOf(valueAt(value, "variables"))),
    );
    const matrix = this.items(setting("parallel") && child(setting("parallel") as Found, "matrix")).filter(
      ({ value }) => value !== undefined,
    );
    for (const leg of matrix.length > 0 ? matrix.flatMap(({ value }) => combinations(tableOf(value))) : [{}]) {
      const written = Object.assign(
        {},
        ...tables.map(({ value }) => tableOf(value)),
        leg,
        Object.fromEntries(overrides.map((key) => [key, UNRESOLVED])),
      );
      const context = withVariables(start, expandVariables(written, start.environment));
      const run = (...found: (Found | undefined)[]): Status => {
        const scripts = found
          .flatMap((each) => this.items(each))
          .map((item) => yamlScript(survey, String(item.value).replace(/\$\[\[.*?\]\]/g, UNRESOLVED), placeOf(item)));
        return scripts.length > 0
          ? runScript(context, joinScripts(scripts as [Script]), { errexit: true, pipefail: true })
          : [];
      };
      const status = run(inherited("before_script"), setting("script"));
      const excuses = (rules.length > 0 ? rules : [undefined]).map((rule) => excuseOf(rule, setting));
      if (excuses[0] && excuses.every(Boolean)) lose(start.job, status, excuses[0]);
      const after = inherited("after_script");
      if (after)
        lose(start.job, run(after), {
          ...forgiven(placeOf(after), "`after_script`", "command"),
          fix: "Move the tests to `script`.",
        });
      start.job.losses = [];
    }
  }

  private provided(): Environment {
    const text = this.roots.map(({ document }) => this.survey.text(document.file)).join("\n");
    // A variable that a rule asks about is set by a schedule, or by whoever starts the pipeline.
    const asked = (text.match(/^.*(\bif:|==|!=).*$/gm) ?? []).flatMap((line) => line.match(/(?<=\$)\w+/g) ?? []);
    const unsure = [
      "^(CI|GITLAB)_",
      SET_IN_SETTINGS,
      ...asked.map((name) => `^${name}$`),
      ...(/\bdotenv:/.test(text) ? [ANY_VARIABLE] : []),
    ];
    return { values: { CI: "true", GITLAB_CI: "true", CI_PROJECT_DIR: ROOT }, unsure };
  }

  private trigger(call: Call, trigger: unknown): void {
    const entries = listOf(valueAt(trigger, "include"));
    const files = entries.map((entry) => this.localFiles(entry));
    if (files.length === 0 || files.some((some) => some.length === 0))
      blind(call, "a pipeline that is not in the repository");
    for (const file of files.flat()) if (!this.survey.reached.has(file)) readGitLab(this.survey, file);
  }
}

/** Why the job may fail when that rule starts it. */
function excuseOf(
  rule: Found | undefined,
  setting: (key: string) => Found | undefined,
): ReturnType<typeof forgiven> | undefined {
  const own = rule && child(rule, "allow_failure");
  const allowed = own?.value === undefined ? setting("allow_failure") : own;
  if (allowed) {
    const forgivesTests =
      allowed.value === true || listOf(valueAt(allowed.value, "exit_codes")).some((code) => code === 1 || code === 101);
    return forgivesTests ? forgiven(placeOf(allowed), "`allow_failure`", "job") : undefined;
  }
  const when = setting("when");
  if (rule || when?.value !== "manual") return undefined;
  return {
    ...forgiven(placeOf(when), "`when: manual`", "job"),
    fix: "Run the job on every pipeline, or add `allow_failure: false`.",
  };
}

function expandVariables(written: Record<string, unknown>, environment: Environment): Record<string, string> {
  const expand = (value: unknown, depth: number): string => {
    // One with a description is offered to whoever starts the pipeline.
    if (isTable(value)) return value.description || value[REFERENCE] ? UNRESOLVED : expand(value.value, depth);
    return String(value ?? "").replace(/\$\[\[.*?\]\]|\$\{?(\w+)\}?/g, (_, name = "") => {
      if (Object.hasOwn(written, name)) return depth < 3 ? expand(written[name], depth + 1) : UNRESOLVED;
      return variableIn(environment, name) ?? UNRESOLVED;
    });
  };
  return Object.fromEntries(Object.entries(written).map(([name, value]) => [name, expand(value, 0)]));
}
