import type { Api } from "../../../core/model/library.js";
import { assertions, check, does, each, examines, namespace } from "./meanings.js";

const PLAIN = namespace("plain");

export const PROPERTIES: Record<string, Api> = {
  proptest: {
    ...assertions("prop_"),
    ...each("prelude test_runner", namespace("proptest")),
    ...each("prop_assume! prop_oneof! any any_with", {}),
    ...each("prop ProptestConfig Just", PLAIN),
    "*": PLAIN,
  },
  quickcheck: {
    quickcheck: examines("satisfies"),
    QuickCheck: namespace("quickcheck.runner"),
    TestResult: namespace("quickcheck.result"),
    "*": PLAIN,
  },
  "quickcheck.runner": { "*": { gives: "quickcheck.runner" }, ...each("quickcheck quicktest", examines("satisfies")) },
  "quickcheck.result": {
    from_bool: examines("truthy"),
    must_fail: check("throws", { subject: 0 }),
    ...each("failed error", does({ is: "fail" })),
  },
};
