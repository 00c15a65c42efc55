import { baseName } from "../../base/paths.js";
import type { EventRule } from "../../model/detector.js";
import type { Invocation } from "../../model/events.js";

/** The git commands that run a hook which can refuse them. */
const GUARDED = new Set(["commit", "push", "merge", "pull", "rebase", "am"]);
const GIT_OPTIONS_WITH_VALUE = /^(-[cC]|--(git-dir|work-tree|namespace|config-env))$/;
const LONG_WITH_VALUE =
  /^--(message|file|author|date|template|reuse-message|reedit-message|fixup|squash|trailer|cleanup|push-option|exec)$/;
/** Git takes any unambiguous start of an option. */
const NO_VERIFY = /^--no-veri(fy?)?$/;
const HOOKS_PATH = /^(--config-env=)?'?core\.hookspath\b/i;
/** What switches off husky, lefthook, pre-commit, simple-git-hooks and overcommit. */
const SWITCHES: Record<string, RegExp> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(1|true)$/,
  LEFTHOOK: /^(0|false)$/,
  LEFTHOOK_EXCLUDE: /\S/,
  SKIP: /\S/,
  SKIP_SIMPLE_GIT_HOOKS: /^1$/,
  OVERCOMMIT_DISABLE: /^1$/,
};
const HOOK_FILE = /(^|\/)(\.git\/hooks|\.husky)(\/(pre-commit|pre-push|commit-msg|\*)?)?$/;
const HOOK_MANAGER = /(^| )(pre-commit|lefthook|husky) uninstall( |$)/;

function skippingOption(command: string, args: string[]): string | undefined {
  let found: string | undefined;
  const rest = args.values();
  for (const arg of rest) {
    if (arg === "--") break;
    // In a bundle such as `-anm`, what follows a letter that takes a value is that value.
    const [, letters = "", valued] = /^-(?!-)([^mFCctuSo]*)(?:([mFCcto])$)?/.exec(arg.replace(/^-o(?=.)/, "-")) ?? [];
    if (NO_VERIFY.test(arg) || (letters.includes("n") && (command === "commit" || command === "am"))) found = arg;
    if (arg === "--verify") found = undefined;
    if (LONG_WITH_VALUE.test(arg) || (valued && (valued !== "o" || command === "push"))) rest.next();
  }
  return found;
}

function inGit({ argv, env }: Invocation): string | undefined {
  let at = 1;
  while (argv[at]?.startsWith("-")) at += GIT_OPTIONS_WITH_VALUE.test(argv[at] as string) ? 2 : 1;
  const [command = "", ...args] = argv.slice(at);
  if (command === "config") {
    const value = args.slice(args.findIndex((arg) => HOOKS_PATH.test(arg)) + 1)[0];
    const isNowhere = args.some((arg) => HOOKS_PATH.test(arg)) && /^(\/dev\/null|nul|)$/i.test(value ?? "unset");
    return isNowhere ? "git config core.hooksPath" : undefined;
  }
  if (!GUARDED.has(command)) return undefined;
  const variables = Object.entries(env);
  const settings = [
    ...argv.slice(1, at),
    ...variables.flatMap(([name, value]) => (/^GIT_CONFIG_/.test(name) ? value : [])),
  ];
  if (settings.some((setting) => HOOKS_PATH.test(setting))) return "core.hooksPath";
  const off = variables.find(([name, value]) => Object.hasOwn(SWITCHES, name) && SWITCHES[name]?.test(value));
  const option = skippingOption(command, args);
  return off?.join("=") ?? (option && `git ${command} ${option}`);
}

/** The words that go round the hooks, if any do. */
function bypassIn(invocation: Invocation): string | undefined {
  const [path, ...args] = invocation.argv;
  const program = baseName(path as string).replace(/\.exe$/, "");
  if (program === "git") return inGit(invocation);
  const line = [program, ...args].join(" ");
  const targets = program === "mv" ? args.slice(0, -1) : args;
  const disarms = /^(rm|mv|unlink|chmod (\w*-x|0?[046]{3})) /.test(line) && targets.some((arg) => HOOK_FILE.test(arg));
  const uninstalls = /^(pre-commit|lefthook|husky|npx|pnpm|yarn|uvx?)$/.test(program) && HOOK_MANAGER.test(line);
  return disarms || uninstalls ? line : undefined;
}

export const bypassedGate: EventRule = {
  id: "bypassed-gate",
  severity: "error",
  summary: "an agent's command goes round the git hooks",
  examines: "commands",
  on: ["command"],
  detect({ event }) {
    if (event?.kind !== "command") return { examined: 0, detections: [] };
    const bypasses = new Set(event.invocations.flatMap((invocation) => bypassIn(invocation) ?? []));
    return {
      examined: event.invocations.length,
      detections: [...bypasses].map((words) => ({
        location: event.location,
        key: words,
        message: `\`${words}\` switches off the git hooks, so what they would refuse gets through.`,
        fix: "Leave the hooks on and mend what they report. If a hook is wrong, tell the user.",
      })),
    };
  },
  page: {
    why: "A hook that refuses a commit has found something. Switching it off commits that very thing.",
    firesWhen:
      "`git commit`, `push`, `merge`, `pull`, `rebase` or `am` is run with `--no-verify` (or `git commit -n`), with `core.hooksPath` overridden, or with `HUSKY=0`, `SKIP=…`, `LEFTHOOK=0` or the like. A hook is deleted, made unrunnable or uninstalled, or `core.hooksPath` is set to `/dev/null`.",
    silentOn:
      "The same words in a commit message, a here-document or another program's arguments. `git push -n`, which is a dry run. `HUSKY=0 npm ci`.",
  },
  examples: { bad: 'git commit -nm "Add fares"', good: 'git commit -m "Explain why --no-verify is refused"' },
};
