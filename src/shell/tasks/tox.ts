import { directoryOf } from "../../core/base/paths.js";
import { compiled, isResolved, variableIn } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { wildcard } from "../../repo/globs.js";
import { Arguments } from "../arguments.js";
import { blind } from "../doubt.js";
import { runCommand } from "../programs/dispatch.js";
import { forgiven, lose, type Status } from "../status.js";
import { ANY_VARIABLE, absolute, type Call, enter, resolvePath, running, withVariables } from "../survey.js";
import { quoted, splitWords } from "../words.js";
import type { Line } from "./makefile.js";
import { expandNames, findToxConfig, readToxConfig, type ToxConfig } from "./tox-config.js";

const VALUED = "-e -c --conf -m -f -x --override --workdir --root --installpkg --result-json --discover --hashseed";
const MAX_REFERENCES = 4;

export function environmentsOf(config: ToxConfig): { listed: string[]; all: string[] } {
  const listed = expandNames((config.lines("tox", "env_list") ?? []).map(({ text }) => text).join(","));
  return { listed: listed.length > 0 ? listed : ["py"], all: [...new Set([...listed, ...config.declared])] };
}

export function runTox(outer: Call, words: string[]): Status {
  const { survey, environment } = outer;
  const args = new Arguments(words, { valued: VALUED });
  if (
    args.has("--notest -n --version -l -a --listenvs --showconfig --help") ||
    /^(l|list|c|config|d|devenv|depends)$/.test(args.operands[0] ?? "")
  )
    return [];
  const place = resolvePath(outer.directory, args.last("-c --conf") ?? ".");
  const config = survey.isFolder(place) ? findToxConfig(survey, place) : survey.remember(readToxConfig, place);
  if (!config) return blind(outer, "tox, whose settings cannot be read", { languages: ["python"] });
  survey.configs.add(config.file);
  const { listed, all } = environmentsOf(config);
  const asked = args.all("-e").join(",") || variableIn(environment, "TOXENV");
  // With tox-gh-actions or tox-gh, each interpreter runs the environments that have the factors mapped to it.
  const factors = config.mapped.flatMap((value) => expandNames(value.replace(/^[^:=\n]*[:=]/gm, "")));
  const mapped = all.filter((name) =>
    factors.some((each) => each.split("-").every((one) => name.split("-").includes(one))),
  );
  const isMapped = mapped.length > 0 && /tox-gh/.test(survey.text(outer.trail[0]?.location.file ?? "") ?? "");
  const names =
    asked === "ALL" || args.has("-m -f")
      ? all
      : asked
        ? expandNames(asked)
        : [...new Set([...(isMapped ? [] : listed), ...mapped])];
  if (args.wild || !names.every(isResolved) || args.has("-x --override")) {
    return blind(outer, "tox environments that are only known when it runs", { languages: ["python"] });
  }
  const call = { ...outer, directory: directoryOf(config.file) };
  return names.flatMap((name) => new ToxEnvironment(call, config, name, args.rest).run());
}

class ToxEnvironment {
  private readonly own: Record<string, string> = {};

  constructor(
    private readonly call: Call,
    private readonly config: ToxConfig,
    private readonly name: string,
    private readonly posargs: string[],
  ) {}

  run(): Status {
    const { job, survey } = this.call;
    survey.reached.add(`${this.config.file}:${this.name}`);
    const context = enter(this.context(), this.setting("change_dir")[0]?.text);
    const status = ["commands_pre", "commands", "commands_post"].flatMap((key) =>
      this.setting(key).flatMap(({ text, location }) => {
        const argv = splitWords(text.replace(/^[-!]\s*/, ""));
        const own = runCommand(running(context, location, argv), argv);
        if (!text.startsWith("-")) return own;
        lose(job, own, forgiven(location, "the `-` prefix", "command"));
        return [];
      }),
    );
    const [ignored] = this.setting("ignore_outcome");
    if (ignored?.text.toLowerCase() !== "true") return status;
    lose(job, status, forgiven(ignored.location, "`ignore_outcome`", "environment"));
    return [];
  }

  /** tox starts from an empty environment, and lets through what `passenv` names. */
  private context(): Call {
    const { values, unsure } = this.call.environment;
    const passed = this.setting("pass_env").flatMap(({ text }) => text.toUpperCase().split(/[\s,]+/));
    const passes = (name: string): boolean =>
      passed.some((pattern) => !isResolved(pattern) || compiled(wildcard(pattern)).test(name.toUpperCase()));
    const kept = Object.fromEntries(Object.entries(values).filter(([name]) => passes(name)));
    let loadsFile = false;
    // The second pass sees the variables that refer to each other.
    for (const _ of [1, 2]) {
      for (const { text } of this.setting("set_env")) {
        const [, name, value = ""] = /^(\w+)\s*=\s*(.*)/.exec(text) ?? [];
        if (name && name !== "file") this.own[name] = value;
        else loadsFile = true;
      }
    }
    return withVariables(
      { ...this.call, environment: { values: kept, unsure } },
      this.own,
      loadsFile ? [ANY_VARIABLE] : [],
    );
  }

  private setting(key: string, section = `testenv:${this.name}`, depth = 0): Line[] {
    const { config } = this;
    const [base] = config.lines(section, "base") ?? [];
    const inherited = section.startsWith("testenv:")
      ? ((base && config.lines(base.text, key)) ?? config.lines("testenv", key))
      : [];
    return (config.lines(section, key) ?? inherited ?? []).flatMap((line) => {
      const [, factors, text = ""] =
        /^(?:([\w.!{},-]+(?: +[\w.!{},-]+(?<=, +\S+))*) *:\s+)?(.*)$/.exec(line.text) ?? [];
      if (factors && !this.matches(factors)) return [];
      const [, other, otherKey = ""] = /^\{\[(.*?)\]([\w-]+)\}$/.exec(text) ?? [];
      return other && depth < MAX_REFERENCES
        ? this.setting(otherKey, other, depth + 1)
        : { ...line, text: this.substitute(text, depth) };
    });
  }

  private matches(condition: string): boolean {
    const factors = [...this.name.split("-"), "linux"];
    const holds = (factor: string): boolean => factor.startsWith("!") !== factors.includes(factor.replace("!", ""));
    return expandNames(condition).some((alternative) => alternative.split("-").every(holds));
  }

  /** Innermost braces first. */
  private substitute(text: string, depth: number): string {
    let result = text.replace(/(?<=\s)\[\]/, "{posargs}");
    for (let round = 0; round < MAX_REFERENCES; round++)
      result = result.replace(/(?<!\\)\{([^{}]*)\}/g, (_, body) => this.replacement(body, depth));
    return result;
  }

  private replacement(body: string, depth: number): string {
    const [, other, key = ""] = /^\[(.*?)\]([\w-]+)$/.exec(body) ?? [];
    if (!this.call.survey.spend()) return UNRESOLVED;
    if (other)
      return depth < MAX_REFERENCES
        ? this.setting(key, other, depth + 1)
            .map(({ text }) => text)
            .join(" ")
        : UNRESOLVED;
    const [kind = "", ...rest] = body.split(":");
    if (kind === "posargs") return this.posargs.length > 0 ? quoted(this.posargs) : rest.join(":");
    if (kind === "env")
      return this.own[rest[0] ?? ""] ?? variableIn(this.call.environment, rest[0] ?? "") ?? rest.slice(1).join(":");
    if (kind === "tty" || body === ":") return "";
    const root = absolute(this.call.directory);
    const known: Record<string, string> = {
      toxinidir: root,
      toxroot: root,
      envname: this.name,
      envpython: "python",
      "/": "/",
    };
    const name = kind.replaceAll("_", "");
    return Object.hasOwn(known, name) ? (known[name] as string) : name.endsWith("dir") ? `/tox/${name}` : UNRESOLVED;
  }
}
