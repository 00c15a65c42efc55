import { directoryOf, joinPath } from "../../core/base/paths.js";
import { compiled } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { stringsOf, valueAt } from "../../repo/formats/document.js";
import { escapeRegex } from "../../repo/globs.js";
import { Arguments } from "../arguments.js";
import { blind } from "../doubt.js";
import { runScript } from "../interpreter/interpreter.js";
import { inlineScript } from "../interpreter/scripts.js";
import { runCommand } from "../programs/dispatch.js";
import type { Status } from "../status.js";
import type { Call } from "../survey.js";
import { splitWords } from "../words.js";
import { chooseMembers, hasScript, type Package, packageAt, runInEach } from "./packages.js";

export function runTurbo(call: Call, words: string[]): Status {
  const args = new Arguments(words, {
    valued: "--filter -F --concurrency --cache-dir --log-order --output-logs --env-mode --ui",
  });
  if (args.wild) return blind(call, "turbo tasks that are only known when it runs", { languages: ["javascript"] });
  const file = call.survey.findUp(call.directory, "turbo.json", "turbo.jsonc");
  const config = file === undefined ? undefined : call.survey.document(file)?.data;
  const tasks = valueAt(config, "tasks") ?? valueAt(config, "pipeline");
  const asked = args.operands.filter((operand, index) => index > 0 || operand !== "run");
  const everyone = chooseMembers(call);
  const root = [
    packageAt({ ...call, directory: file === undefined ? call.directory : directoryOf(file) }) ?? [],
  ].flat();
  /** Each task of each package runs once, and has the arguments if it was asked for. */
  const wanted = new Map<string, [Package, string, boolean]>();
  const want = (task: string, members: Package[], isAsked: boolean): void => {
    const [name = "", owner] = task.split("#").reverse();
    for (const member of owner === "//" ? root : owner ? chooseMembers(call, [owner]) : members) {
      const key = `${member.directory}#${name}`;
      if (!wanted.has(key)) wanted.set(key, [member, name, isAsked]);
    }
  };
  for (const task of asked) {
    want(task, everyone.length > 0 ? chooseMembers(call, args.all("--filter -F")) : root, true);
    if (valueAt(tasks, `//#${task}`)) want(`//#${task}`, [], true);
  }
  const byName = new Map(everyone.map((member) => [member.name, member]));
  for (const [member, name] of wanted.values()) {
    const own = call.survey.document(joinPath(member.directory, "turbo.json"))?.data;
    const entries = [
      valueAt(tasks, `${root.includes(member) ? "//" : member.name}#${name}`) ?? valueAt(tasks, name),
      valueAt(own, "tasks", name) ?? valueAt(own, "pipeline", name),
    ];
    const dependencies = ["dependencies", "devDependencies", "optionalDependencies"]
      .flatMap((kind) => Object.keys(valueAt(member.manifest.data, kind) ?? {}))
      .flatMap((dependency) => byName.get(dependency) ?? []);
    for (const needed of entries.flatMap((entry) =>
      ["dependsOn", "with"].flatMap((key) => stringsOf(valueAt(entry, key))),
    ))
      want(needed.replace(/^\^/, ""), needed.startsWith("^") ? dependencies : [member], false);
  }
  return [...wanted.values()].flatMap(([member, name, isAsked]) =>
    runInEach(call, [member], name, isAsked ? args.rest : []),
  );
}

export function runNx(call: Call, words: string[]): Status {
  const { survey } = call;
  const args = new Arguments(words, {
    valued: "-t --target --targets -p --projects --exclude --base --head --parallel -c --configuration",
  });
  const [verb = "", ...operands] = args.operands;
  const many = /^(run-many|affected)$/.test(verb);
  const [project, ...target] =
    verb === "run" ? (operands[0] ?? "").split(":") : [operands[0], verb.replace(/^affected:/, "")];
  const targets = many
    ? [...args.all("-t --target --targets"), ...operands].flatMap((list) => list.split(","))
    : [target.join(":")];
  const projects = many ? args.all("-p --projects").flatMap((list) => list.split(",")) : stringsOf(project);
  const status = targets.flatMap((name) => runInEach(call, chooseMembers(call, projects), name, args.rest));
  const config = survey.text(survey.findUp(call.directory, "nx.json") ?? "") ?? "";
  const hasOtherTargets =
    survey.named(/^project\.json$/).length > 0 || /"(plugins|executor)"|"\^?(test|e2e)[^"]*"\s*[,\]]/.test(config);
  const mayTest = args.wild || targets.some((name) => !/^(build|lint|format|typecheck)/.test(name));
  return mayTest && (hasOtherTargets || status.length === 0)
    ? [...status, ...blind(call, "Nx targets that are not package scripts")]
    : status;
}

export function runLerna(call: Call, words: string[]): Status {
  const args = new Arguments(words, { valued: "--scope --ignore --concurrency --since" });
  const [verb, ...operands] = args.operands;
  const members = chooseMembers(call, [...args.all("--scope"), ...args.all("--ignore").map((name) => `!${name}`)]);
  if (verb === "exec")
    return members.flatMap(({ directory }) => runCommand({ ...call, directory }, [...operands, ...args.rest]));
  return verb === "run" ? runInEach(call, members, operands[0] ?? UNRESOLVED, args.rest) : [];
}

/** Runs the scripts that a name such as `test:*` stands for. `star` is what one `*` matches. */
function runMatching(call: Call, task: string, star: string, forwarded: string[] = []): Status {
  const owner = packageAt(call);
  if (!owner) return blind(call, "a package script that cannot be found", { languages: ["javascript"] });
  const [name = "", ...args] = splitWords(task).flatMap((word) =>
    /^\{[@*\d]\}$/.test(word) ? forwarded : word === "--" ? [] : word,
  );
  const pattern = escapeRegex(name.replace(/\(!.*\)/, ""))
    .replaceAll("\\*\\*", ".+")
    .replaceAll("\\*", star)
    .replace(/\\\{(.*)\\\}/, (_, list) => `(${list.replaceAll(",", "|")})`);
  return Object.keys(owner.scripts)
    .filter((script) => compiled(`^${pattern}$`).test(script))
    .flatMap((script) => runInEach(call, [owner], script, args));
}

/** `npm-run-all`, `run-s` and `run-p`. */
export function runScriptLists(call: Call, words: string[]): Status {
  const args = new Arguments(words, { valued: "--max-parallel --npm-path" });
  return args.operands.flatMap((task) => runMatching(call, task, "[^:]*", args.rest));
}

/** Programs whose operands are whole commands, or the names of scripts. */
export function runConcurrently(call: Call, words: string[], name: string): Status {
  const args = new Arguments(words, {
    valued: "-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes",
  });
  const owner = packageAt(call);
  return (name === "cross-env-shell" ? [words.join(" ")] : args.operands).flatMap((command) => {
    const shortcut = /^(?:npm|pnpm|yarn|bun):(.*)/.exec(command)?.[1];
    if (shortcut) return runMatching(call, shortcut, ".*");
    return owner && hasScript(owner, command)
      ? runInEach(call, [owner], command)
      : runScript(call, inlineScript(command, call.location));
  });
}
