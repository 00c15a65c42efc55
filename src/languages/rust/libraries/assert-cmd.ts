import type { Api } from "../../../core/model/library.js";
import { builder, check, does, each, inspects, namespace, operates, step } from "./meanings.js";

/** Libraries that run a program or compile a file, and check what comes of it. */

const SPAWN = does({ is: "spawn" }, "assert_cmd.command");
const OUTPUT = check("satisfies", { expected: 0 }, "assert_cmd.assert");

/** The methods that end the building of a command. */
export const COMMAND: Api = {
  ...each("output status spawn ok", {}),
  ...each("unwrap expect", step("assert_cmd.command")),
  unwrap_err: check("status", { negated: true }),
  assert: step("assert_cmd.assert"),
};

const GOLDEN = check("snapshot", {}, "trybuild.cases");

export const COMMAND_LINES: Record<string, Api> = {
  assert_cmd: {
    Command: namespace("assert_cmd.type"),
    ...each("cmd cargo prelude", namespace("assert_cmd")),
    ...each("cargo_bin_cmd!", SPAWN),
    ...each("cargo_bin cargo_bin!", {}),
  },
  "assert_cmd.type": each("new cargo_bin from_std", SPAWN),
  "assert_cmd.command": builder("assert_cmd.command", COMMAND),
  "assert_cmd.assert": {
    ...each("success try_success", check("status", {}, "assert_cmd.assert")),
    ...each("failure try_failure interrupted", check("status", { negated: true }, "assert_cmd.assert")),
    ...each("code try_code", check("status", { expected: 0 }, "assert_cmd.assert")),
    ...each("stdout* stderr* try_std*", OUTPUT),
    append_context: { gives: "assert_cmd.assert" },
    get_output: {},
  },
  assert_fs: { ...each("TempDir NamedTempFile", namespace("assert_fs.path")), fixture: namespace("assert_fs") },
  "assert_fs.path": {
    ...each("new child into_persistent into_persistent_if", { gives: "assert_fs.path" }),
    assert: check("satisfies", { expected: 0 }, "assert_fs.path"),
  },
  snapbox: {
    "assert*": inspects("snapshot"),
    ...each("str! file!", {}),
    ...each("cmd prelude", namespace("snapbox")),
    Command: namespace("assert_cmd.type"),
    Assert: namespace("snapbox.assert"),
    "cargo_bin*": operates("compute"),
  },
  "snapbox.assert": builder("snapbox.assert", each("eq matches* subset*", inspects("snapshot"))),
  trybuild: { TestCases: namespace("trybuild.cases") },
  "trybuild.cases": builder("trybuild.cases", each("compile_fail pass case", GOLDEN)),
};
