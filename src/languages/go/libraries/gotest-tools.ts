import type { Libraries } from "../../../core/model/library.js";
import { check, each, HARMLESS, operator, takingT, type } from "./table.js";

const PAIR = { subject: 0, expected: 1 };
const PACKAGES = {
  assert: "gotest-tools",
  "assert/cmp": "gotest-tools.cmp",
  "assert/opt": "plain",
  env: "plain",
  fs: "plain",
  golden: "gotest-tools.golden",
  skip: "gotest-tools.skip",
};

export const GOTEST_TOOLS: Libraries = {
  modules: Object.fromEntries(
    Object.entries(PACKAGES).flatMap(([path, api]) => [
      [`gotest.tools/${path}`, api],
      [`gotest.tools/v3/${path}`, api],
    ]),
  ),
  apis: {
    "gotest-tools": takingT({
      ...each("Assert Check", check("truthy", { subject: 0 })),
      ...each("Equal DeepEqual Error ErrorIs", check("equals", PAIR)),
      ErrorContains: check("contains", PAIR),
      ErrorType: check("satisfies", PAIR),
      NilError: check("succeeds", { subject: 0 }),
      TestingT: type("testing.T"),
    }),
    "gotest-tools.cmp": {
      ...each("Equal DeepEqual Error ErrorIs", operator("==")),
      ...each("Contains ErrorContains", operator("contains")),
      Regexp: { does: { is: "operator", op: "contains", swapped: true } },
      Nil: { does: { is: "operator", op: "present", negated: true } },
      Len: check("length", PAIR),
      ErrorType: check("satisfies", PAIR),
      Panics: check("throws", { subject: 0 }),
      "Result*": HARMLESS,
    },
    "gotest-tools.golden": {
      ...each("Assert AssertBytes", check("snapshot", { subject: 1 })),
      ...each("String Bytes", check("snapshot", { subject: 0 })),
      "*": HARMLESS,
    },
    "gotest-tools.skip": { If: { does: { is: "skip", when: 1, reason: 2 } } },
  },
};
