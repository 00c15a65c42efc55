import type { Api } from "../../../core/model/library.js";
import { builder, check, compares, does, each, namespace } from "./meanings.js";

const RUN = does({ is: "run" });

export const SNAPSHOTS: Record<string, Api> = {
  insta: {
    "assert_*": compares("snapshot"),
    ...each("glob! allow_duplicates!", RUN),
    Settings: namespace("insta.settings"),
    get_cargo_bin: {},
    Command: namespace("std.command-type"),
  },
  "insta.settings": builder("insta.settings", each("bind bind_async", RUN)),
  "expect-test": each("expect! expect_file!", { gives: "expect-test.expect" }),
  "expect-test.expect": { "assert_*": check("snapshot", { subject: 0 }) },
  goldenfile: { Mint: namespace("goldenfile.mint") },
  "goldenfile.mint": { new: { gives: "goldenfile.mint" }, "new_goldenfile*": check("snapshot") },
};
