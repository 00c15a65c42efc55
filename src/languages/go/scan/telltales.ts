import type { Telltales } from "../../../core/model/telltales.js";
import { environmentProbes, NAMES_TESTS } from "../../shared/probes.js";

const ENVIRONMENT = /\b(Getenv|LookupEnv)\b/;

export const TELLTALES: Telltales = {
  probes: [
    [/\btesting\.(Testing|Short|Verbose)\(\)|\bLookup\("test\./],
    ...environmentProbes(ENVIRONMENT),
    [/\bos\.(Args|Executable)\b/, /"[^"\n]{0,80}([._]test\b|-test\.|go-build)/],
    [/\b(runtime\.(Callers?|Stack)|debug\.Stack)\b/, NAMES_TESTS],
  ],
  readsSetting: ENVIRONMENT,
  endsRun: /^(os|syscall)\.Exit\(0\)$/,
  equality: { Equal: true, Equals: true },
  compares: /^((Deep)?Equal(Fold)?|Contains|HasPrefix|HasSuffix)$/,
  options: [
    [/ update(-?golden)?$|^UPDATE_(SNAPS|SNAPSHOTS|GOLDEN)=(1|true|always)$/, "updates-snapshots"],
    [/^go exec$/, "rewrites-outcome"],
    [/ (rerun-fails|ginkgo\.flake-attempts)$/, "retries"],
  ],
  detectors: { race: "data races", msan: "reads of memory that was never set", asan: "memory errors" },
  settings: [
    {
      in: "tests",
      within: /^func init\(\) \{.*(\n+\t.*)*/gm,
      pattern: /\b(os|syscall)\.Exit\(0\)/g,
      effect: "rewrites-outcome",
    },
    { in: "tests", pattern: /\bflag\.Set\("test\.(run|skip|list)",.*\)/g, effect: "selects" },
    { in: "tests", pattern: /\bflag\.Bool(Var)?\((&\w+, )?"update[\w-]*", true\b/g, effect: "updates-snapshots" },
    { in: "tests", pattern: /\bFlakeAttempts\(\d+\)/g, effect: "retries" },
  ],
};
