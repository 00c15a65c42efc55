import type { Api } from "../../../core/model/library.js";
import { assertions, builder, check, does, each, inspects, namespace, PLAIN } from "./meanings.js";

/** The property is a function, often behind a cast, and what it is given is made up at run time. */
const PROPERTY = check("satisfies");

export const PROPERTIES: Record<string, Api> = {
  proptest: {
    ...assertions("prop_"),
    ...each("prelude test_runner", namespace("proptest")),
    ...each("prop_assume! prop_oneof! any any_with", {}),
    ...each("prop ProptestConfig Just", PLAIN),
    "*": PLAIN,
  },
  quickcheck: {
    quickcheck: PROPERTY,
    QuickCheck: namespace("quickcheck.runner"),
    TestResult: namespace("quickcheck.result"),
    "*": PLAIN,
  },
  "quickcheck.runner": builder("quickcheck.runner", each("quickcheck quicktest", PROPERTY)),
  "quickcheck.result": {
    from_bool: inspects("truthy"),
    must_fail: check("throws", { subject: 0 }),
    ...each("failed error", does({ is: "fail" })),
  },
};
