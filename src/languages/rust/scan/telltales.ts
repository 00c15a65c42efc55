import type { Telltales } from "../../../core/model/telltales.js";
import { environmentProbes, NAMES_TESTS } from "../../shared/probes.js";

const ENVIRONMENT = /\b(var(_os)?|(option_)?env!)\(/;
const CARGO_CONFIG = /(^|\/)\.cargo\/config(\.toml)?$/;
const NEXTEST = /(^|\/)nextest\.toml$/;

export const TELLTALES: Telltales = {
  probes: [
    [/\bcfg!?\(\s*((not|any|all)\(([^()]*,)?\s*)*test\b/],
    [ENVIRONMENT, /"(NEXTEST\w*|RUST_TEST_\w+|CARGO_TARGET_TMPDIR)"/],
    ...environmentProbes(ENVIRONMENT),
    [/\b(current_exe|env::args(_os)?)\(/, /"[^"\n]{0,80}(deps\b|--test-threads|--nocapture)/],
    [/\b(current_exe\(|thread::current\(|Backtrace::|Location::caller\()/, NAMES_TESTS],
  ],
  notUnderTest: /#\[cfg\(not\(test\)\)\][^;{}]*$/,
  readsSetting: ENVIRONMENT,
  endsRun: /^(\w+::)*exit\(0\)$/,
  equality: { eq: true, ne: false },
  compares: /^(eq|eq_ignore_ascii_case|contains|starts_with|ends_with)$/,
  options: [
    [/ no-tests$/, "passes-empty"],
    [
      / (accept|force-update-snapshots)$|^(INSTA_UPDATE=(always|force)|(INSTA_FORCE_PASS|UPDATE_EXPECT)=1|(SNAPSHOTS|TRYBUILD|TRYCMD)=overwrite)$/,
      "updates-snapshots",
    ],
    [/ retries$|^NEXTEST_RETRIES=[1-9]/, "retries"],
  ],
  settings: [
    {
      in: /(^|\/)Cargo\.toml$/,
      within: /^\[profile\.test\](\n+[^[\n].*)*/gm,
      pattern: /(overflow-checks|debug-assertions)\s*=\s*false/g,
      effect: "ignores-errors",
    },
    {
      in: CARGO_CONFIG,
      pattern: /^runner\s*=\s*\[?\s*["'](\/\S*\/)?(true|echo|.*\|\| *(true|exit 0)).*/gm,
      effect: "rewrites-outcome",
    },
    {
      in: CARGO_CONFIG,
      pattern: /^(INSTA_(UPDATE|FORCE_PASS)|UPDATE_EXPECT)\s*=\s*"(always|force|1)"/gm,
      effect: "updates-snapshots",
    },
    {
      in: /(^|\/)\.?insta\.ya?ml$/,
      pattern: /\b(update:\s*"?(always|force)"?|force_pass:\s*true)/g,
      effect: "updates-snapshots",
    },
    { in: NEXTEST, pattern: /^default-filter\s*=.*/gm, effect: "selects" },
    { in: NEXTEST, pattern: /^retries\s*=.*[1-9].*/gm, effect: "retries" },
    { in: "tests", pattern: /#\[(\w+::)?(flaky_test|retry)\b.*\]/g, effect: "retries" },
    {
      in: "tests",
      within: /#\[test\]\s*fn \w+\(\) \{[^{}]*/g,
      pattern: /\bprocess::exit\(0\)/g,
      effect: "rewrites-outcome",
    },
  ],
};
