import type { LaxSetting, Telltales } from "../../../core/model/telltales.js";
import { environmentProbes, NAMES_TESTS } from "../../shared/probes.js";

const ENVIRONMENT = /\b(environ|getenv)\b/;
const STACK = /\b(inspect\.(stack|currentframe|getouterframes)|_getframe|(extract|format|walk)_stack)\b/;
const CONFIG = /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;
/** An option in `addopts`, whose value may go on over indented lines. */
const added = (options: string): Pick<LaxSetting, "within" | "pattern"> => ({
  within: /^addopts\b.*(\n[ \t"'].*)*/gm,
  pattern: new RegExp(`(?<![\\w-])(${options})(?![\\w-])`, "g"),
});

export const TELLTALES: Telltales = {
  probes: [
    [ENVIRONMENT, /["']PYTEST\w*/],
    ...environmentProbes(ENVIRONMENT),
    [/\b(modules|argv|orig_argv|find_spec|__main__)\b/, /["'][^"'\n]{0,80}(py\.?test|unittest|conftest|nose2?\b)/],
    [/\b(modules|argv)\b/, NAMES_TESTS],
    [STACK, /["'][^"'\n]{0,80}(py\.?test|unittest)/],
    [STACK, NAMES_TESTS],
    [/\b_called_from_test\b|\bsettings\.TESTING\b/],
    [/\b(isinstance|hasattr|type)\(/, /\b(Magic|Async|NonCallable)Mock\b|\bmock\.Mock\b|["']_mock_\w+/],
  ],
  readsSetting: ENVIRONMENT,
  endsRun: /^(os\._exit|sys\.exit|exit)\(0?\)$/,
  equality: { __eq__: true, __ne__: false },
  compares: /^(startswith|endswith|array_equal|isclose|eq)$/,
  options: [
    [/ suppress-no-test-exit-code$/, "passes-empty"],
    [/ suppress-tests-failed-exit-code$/, "rewrites-outcome"],
    [/ (snapshot-update|force-regen|regen-all|update-goldens?)$/, "updates-snapshots"],
    [/ (setup-only|lf|last-failed)$/, "selects"],
    [/ (reruns|retries|force-flaky)$/, "retries"],
  ],
  settings: [
    { in: CONFIG, ...added("--suppress-no-test-exit-code"), effect: "passes-empty" },
    { in: CONFIG, ...added("--suppress-tests-failed-exit-code"), effect: "rewrites-outcome" },
    {
      in: CONFIG,
      ...added("--snapshot-update|--force-regen|--regen-all|--inline-snapshot=\\S*fix"),
      effect: "updates-snapshots",
    },
    {
      in: CONFIG,
      ...added("--co|--collect-only|--setup-only|--setup-plan|--lf|--last-failed"),
      effect: "selects",
    },
    { in: CONFIG, ...added("--(reruns|retries|force-flaky)([= ]\\d+)?"), effect: "retries" },
    { in: CONFIG, pattern: /^(reruns|retries)\s*=\s*"?[1-9]\d*"?/gm, beside: /pytest/, effect: "retries" },
    { in: "tests", pattern: /\bmark\.flaky\b(\([^()\n]*\))?|@flaky\b(\([^()\n]*\))?/g, effect: "retries" },
    {
      in: "setup",
      pattern: /\.outcome\s*=\s*["'](passed|skipped)["']|\.force_result\(|\.excinfo\s*=\s*None/g,
      beside: /\bdef pytest_(runtest_\w+|pyfunc_call)\(/,
      effect: "rewrites-outcome",
    },
    {
      in: "setup",
      pattern:
        /\.(exitstatus|testsfailed)\s*=\s*(0|(\w+\.)*ExitCode\.OK)\b|\bos\._exit(\(0\)|, 0\))|\bpytest\.exit\(.*(returncode=|, )0\)/g,
      effect: "rewrites-outcome",
    },
    {
      in: "setup",
      pattern:
        /\bdef pytest_(runtest_call|pyfunc_call)\b(?=.*(\n([ \t].*)?)*?\n[ \t]+except( \(?(AssertionError|(Base)?Exception)\b.*)?:\s*(pass|return)\b)|\bdef pytest_(runtestloop|pyfunc_call|runtest_protocol)\b(?=\(.*\).*:\s*return True\b)/g,
      effect: "rewrites-outcome",
    },
    {
      // A decorator that runs the test and drops its failure.
      in: "tests",
      within: /^[ \t]+try:\n[ \t]+(return )?(await )?\w+\((\*\w+(, \*\*\w+)?)?\)\n.*\n.*(\n.*)?/gm,
      pattern:
        /except \(?AssertionError\b.*:(?=\n[ \t]+(pass|return|print|warnings\.|pytest\.(skip|xfail))\b(?![\s\S]*\b(raise|else)\b))/g,
      beside: /^[ \t]*@\w+/m,
      effect: "rewrites-outcome",
    },
    { in: "tests", pattern: /\bTestCase\.(assert\w+|fail)\s*=(?!=)(?!\s*[\w.]*\.assert)/g, effect: "rewrites-outcome" },
  ],
};
