import { MAX_NESTING } from "../../../core/base/limits.js";
import { baseName } from "../../../core/base/paths.js";
import { negate, UNKNOWN } from "../../../core/model/conditions.js";
import type { Condition } from "../../../core/model/facts.js";
import { COMMENT } from "./mask.js";

interface BuildConstraint {
  /** Platforms, versions and whatever else the toolchain sets are `unknown`; the rest are tags. */
  condition: Condition;
  /** Offset of the comment. */
  at: number;
  /** Whether a plain `go test` on Linux builds the file. */
  byDefault: boolean;
  /** Whether it does so with `-race` too. */
  usual: boolean;
  /** Whether it takes the tag `ignore`, which by convention no build sets. */
  ignored: boolean;
}

const SYSTEMS =
  "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos";
const ARCHITECTURES =
  "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";
const PLATFORM = `${SYSTEMS} ${ARCHITECTURES}`.replaceAll(" ", "|");
const SET_BY_TOOLCHAIN = new RegExp(
  `^(${PLATFORM}|unix|cgo|gc|gccgo|tinygo|race|msan|asan|boringcrypto|go1|goexperiment)(\\.[\\w.]+)?$`,
);
const PLATFORM_SUFFIX = new RegExp(`^[^.]*?((?:_(?:${PLATFORM})){1,2})(_test)?\\.`);
const DEFAULT_TAG = /^(linux|amd64|unix|cgo|gc|go1\.\d+)$/;

/** Whether the file's name alone ties it to a platform, as `x_windows_test.go` does. */
export function isPlatformFile(path: string): boolean {
  return PLATFORM_SUFFIX.test(baseName(path));
}

/** The `//go:build` line above the package clause, or else the old `// +build` lines. */
export function readBuildConstraint(text: string): BuildConstraint | undefined {
  const comment = new RegExp(`\\s*(${COMMENT.source})`, "y");
  const old: { condition: Condition; at: number }[] = [];
  let lastBlankLine = -1;
  let end = 0;
  for (let found = comment.exec(text); found; found = comment.exec(text)) {
    const line = found[1] as string;
    end = comment.lastIndex;
    const at = end - line.length;
    if (/^\/\/go:build\s/.test(line)) return constraintOf(parse(line.slice("//go:build".length)), at);
    const options = /^\/\/\s*\+build\s(.*)/.exec(line)?.[1];
    if (options) old.push({ condition: parse(options.trim().replace(/\s+/g, "||").replaceAll(",", "&&")), at });
    if (/^[ \t]*\n[ \t]*\n/.test(text.slice(end, end + 80))) lastBlankLine = end;
  }
  // Old lines count only when a blank line parts them from the package clause.
  const lines = old.filter(({ at }) => at < lastBlankLine);
  const conditions = lines.map(({ condition }) => condition);
  return lines[0] && constraintOf(join("all", conditions), lines[0].at);
}

/** Whether a plain `go test` on Linux builds the file, going by its name and its constraint. */
export function isBuiltByDefault(path: string, text: string): boolean {
  const platforms = PLATFORM_SUFFIX.exec(baseName(path))?.[1]?.split("_").slice(1) ?? [];
  return platforms.every((name) => DEFAULT_TAG.test(name)) && (readBuildConstraint(text)?.byDefault ?? true);
}

function constraintOf(written: Condition, at: number): BuildConstraint {
  return {
    condition: withoutPlatforms(written),
    at,
    byDefault: holdsByDefault(written),
    usual: holdsByDefault(written) && holdsByDefault(written, "race"),
    ignored: needsIgnore(written),
  };
}

function holdsByDefault(condition: Condition, furtherTag?: string): boolean {
  const holds = (part: Condition): boolean => holdsByDefault(part, furtherTag);
  if (condition.is === "not") return !holds(condition.of);
  if (condition.is === "all") return condition.of.every(holds);
  if (condition.is === "any") return condition.of.some(holds);
  return condition.is !== "tag" || DEFAULT_TAG.test(condition.name) || condition.name === furtherTag;
}

function needsIgnore(condition: Condition): boolean {
  return condition.is === "all"
    ? condition.of.some(needsIgnore)
    : condition.is === "tag" && condition.name === "ignore";
}

function withoutPlatforms(condition: Condition): Condition {
  if (condition.is === "tag") return SET_BY_TOOLCHAIN.test(condition.name) ? UNKNOWN : condition;
  if (condition.is === "all" || condition.is === "any") {
    return { is: condition.is, of: condition.of.map(withoutPlatforms) };
  }
  return condition.is === "not" ? negate(withoutPlatforms(condition.of)) : condition;
}

function join(is: "all" | "any", of: Condition[]): Condition {
  return of.length === 1 ? (of[0] as Condition) : { is, of };
}

function parse(expression: string): Condition {
  const tokens = expression.match(/&&|\|\||[\p{L}\p{N}_.]+|\S/gu) ?? [];
  if (tokens.length > MAX_NESTING) return UNKNOWN;
  let next = 0;
  let valid = true;

  function series(is: "all" | "any", separator: string, operand: () => Condition): Condition {
    const of = [operand()];
    while (tokens[next] === separator) {
      next++;
      of.push(operand());
    }
    return join(is, of);
  }

  function alternatives(): Condition {
    return series("any", "||", () => series("all", "&&", term));
  }

  function term(): Condition {
    const token = tokens[next++] ?? "";
    if (token === "!") return { is: "not", of: term() };
    if (token === "(") {
      const inner = alternatives();
      if (tokens[next++] !== ")") valid = false;
      return inner;
    }
    if (!/^[\p{L}\p{N}_]/u.test(token)) valid = false;
    return { is: "tag", name: token };
  }

  const condition = alternatives();
  return valid && next === tokens.length ? condition : UNKNOWN;
}
