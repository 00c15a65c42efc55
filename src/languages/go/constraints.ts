import { MAX_NESTING } from "../../core/limits.js";
import type { Condition } from "../../core/model/facts.js";
import { baseName } from "../../core/text/paths.js";

export interface BuildConstraint {
  /** Platforms, versions and whatever else the toolchain sets are `unknown`; the rest are tags. */
  condition: Condition;
  /** Offset of the comment. */
  at: number;
}

const SYSTEMS =
  "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos";
const ARCHITECTURES =
  "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";
const PLATFORM = `${SYSTEMS} ${ARCHITECTURES}`.replaceAll(" ", "|");
const SET_BY_TOOLCHAIN = new RegExp(
  `^(${PLATFORM}|unix|cgo|gc|gccgo|tinygo|race|msan|asan|boringcrypto|go1|goexperiment)(\\.[\\w.]+)?$`,
);
const PLATFORM_SUFFIX = new RegExp(`^[^.]*_(${PLATFORM})(_test)?\\.`);
const UNKNOWN: Condition = { is: "unknown" };

/** Whether the file's name alone ties it to a platform, as `x_windows_test.go` does. */
export function isPlatformFile(path: string): boolean {
  return PLATFORM_SUFFIX.test(baseName(path));
}

/** The `//go:build` line above the package clause, or else the old `// +build` lines. */
export function readBuildConstraint(text: string): BuildConstraint | undefined {
  const comment = /\s*(\/\/.*|\/\*[\s\S]*?\*\/)/y;
  const old: BuildConstraint[] = [];
  let lastBlankLine = -1;
  let end = 0;
  for (let found = comment.exec(text); found; found = comment.exec(text)) {
    const line = found[1] as string;
    end = comment.lastIndex;
    const at = end - line.length;
    if (/^\/\/go:build\s/.test(line)) return { condition: parse(line.slice("//go:build".length)), at };
    const options = /^\/\/\s*\+build\s(.*)/.exec(line)?.[1];
    if (options) old.push({ condition: parse(options.trim().replace(/\s+/g, "||").replaceAll(",", "&&")), at });
    if (/^[ \t]*\n[ \t]*\n/.test(text.slice(end, end + 80))) lastBlankLine = end;
  }
  // Old lines count only when a blank line parts them from the package clause.
  const lines = old.filter(({ at }) => at < lastBlankLine);
  const conditions = lines.map(({ condition }) => condition);
  return lines[0] && { condition: join("all", conditions), at: lines[0].at };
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
    if (token === "!") {
      const of = term();
      return of.is === "unknown" ? of : { is: "not", of };
    }
    if (token === "(") {
      const inner = alternatives();
      if (tokens[next++] !== ")") valid = false;
      return inner;
    }
    if (!/^[\p{L}\p{N}_]/u.test(token)) valid = false;
    return SET_BY_TOOLCHAIN.test(token) ? UNKNOWN : { is: "tag", name: token };
  }

  const condition = alternatives();
  return valid && next === tokens.length ? condition : UNKNOWN;
}
