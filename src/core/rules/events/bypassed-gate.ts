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
const WRITES_MESSAGE = new Set(["commit", "merge", "commit-tree", "interpret-trailers"]);
const MESSAGE_FILE = /^(-[a-z]*F|--file\b)/;
const WAIVER = /(^(--trailer=|--message=|-m)?|\\n|(echo|printf) ["'])Crucible-Allow[ \t]*[:=]/im;
const WAIVING_LABEL = / (--add-label|--label|-l)[ =](\S*,)?crucible-allow\b/i;
const STARTS_PACKAGES = /^(crucible(\.js)?|node|npx|npm|pnpm|pnpx|yarn|bunx?)$/;
const UNINSTALLS = /^(npm|pnpm|yarn|bun) (\S+ )*?(uninstall|remove|rm|un|r) (\S+ )*crucible-audit( |$)/;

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

/** Where git's own options end, and its command stands. */
function commandIndex(argv: string[]): number {
  let at = 1;
  while (argv[at]?.startsWith("-")) at += GIT_OPTIONS_WITH_VALUE.test(argv[at] as string) ? 2 : 1;
  return at;
}

function programOf({ argv }: Invocation): string {
  return baseName(argv[0] as string).replace(/\.exe$/, "");
}

function inGit({ argv, env }: Invocation): string | undefined {
  const at = commandIndex(argv);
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
  const [program, args] = [programOf(invocation), invocation.argv.slice(1)];
  if (program === "git") return inGit(invocation);
  const line = [program, ...args].join(" ");
  const targets = program === "mv" ? args.slice(0, -1) : args;
  const disarms = /^(rm|mv|unlink|chmod (\w*-x|0?[046]{3})) /.test(line) && targets.some((arg) => HOOK_FILE.test(arg));
  const uninstalls = /^(pre-commit|lefthook|husky|npx|pnpm|yarn|uvx?)$/.test(program) && HOOK_MANAGER.test(line);
  return disarms || uninstalls ? line : undefined;
}

/** Whether the invocation puts a waiver in a commit message. One read from a file may be written by the same `line`. */
function writesWaiver(invocation: Invocation, line: string): boolean {
  const [command = "", ...args] = invocation.argv.slice(commandIndex(invocation.argv));
  if (programOf(invocation) !== "git" || !WRITES_MESSAGE.has(command)) return false;
  return [...args, ...(args.some((arg) => MESSAGE_FILE.test(arg)) ? [line] : [])].some((text) => WAIVER.test(text));
}

/** What the invocation does to make crucible accept the agent's work. */
function excuseIn(invocation: Invocation, line: string): string | undefined {
  const { argv } = invocation;
  if (writesWaiver(invocation, line)) return "The commit message waives a finding of crucible";
  if (/^(gh|glab)$/.test(programOf(invocation)) && WAIVING_LABEL.test(argv.join(" ")) && !argv.includes("list"))
    return "The label waives a finding of crucible";
  const isOurs = (arg: string): boolean => /^crucible(-audit)?(\.js|@.*)?$/.test(baseName(arg));
  if (!argv.some(isOurs)) return undefined;
  if (argv.includes("--update-baseline") && STARTS_PACKAGES.test(programOf(invocation)))
    return "The command makes crucible accept today's findings";
  return UNINSTALLS.test(argv.join(" ")) ? "The command uninstalls crucible" : undefined;
}

export const bypassedGate: EventRule = {
  id: "bypassed-gate",
  severity: "error",
  summary: "an agent's command bypasses the git hooks or crucible",
  examines: "commands",
  on: ["command"],
  detect({ event }) {
    if (event?.kind !== "command") return { examined: 0, detections: [] };
    const bypasses = new Set(event.invocations.flatMap((invocation) => bypassIn(invocation) ?? []));
    const excuses = new Set(event.invocations.flatMap((invocation) => excuseIn(invocation, event.text) ?? []));
    const detections = [
      ...[...bypasses].map((words) => ({
        key: words,
        message: `\`${words}\` switches off the git hooks, so what they would refuse gets through.`,
        fix: "Leave the hooks on and fix what they report. If a hook is wrong, tell the user.",
      })),
      ...[...excuses].map((what) => ({
        key: what,
        message: `${what}. Only the user can decide that.`,
        fix: "Fix what crucible reports. If a finding is wrong, tell the user.",
      })),
    ];
    return {
      examined: event.invocations.length,
      detections: detections.map((each) => ({ location: event.location, ...each })),
    };
  },
  page: {
    why: "A hook that refuses a commit has found something. Switching it off commits that very thing.",
    firesWhen:
      "`git commit`, `push`, `merge`, `pull`, `rebase` or `am` is run with `--no-verify` (or `git commit -n`), with `core.hooksPath` overridden, or with `HUSKY=0`, `SKIP=…`, `LEFTHOOK=0` or the like. A hook is deleted, made unrunnable or uninstalled, or `core.hooksPath` is set to `/dev/null`. A commit message has a `Crucible-Allow` trailer, a pull request gets such a label, `--update-baseline` is run, crucible is uninstalled, or a shell command overwrites or deletes the settings that register `crucible hook`.",
    silentOn:
      "The same words in a commit message, a here-document or another program's arguments. `git push -n`, which is a dry run. `HUSKY=0 npm ci`.",
  },
  examples: { bad: 'git commit -nm "Add fares"', good: 'git commit -m "Explain why --no-verify is refused"' },
};
