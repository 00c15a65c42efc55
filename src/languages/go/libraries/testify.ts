import type { Api, Claim, Libraries, Meaning } from "../../../core/model/library.js";
import { check, type Details, ERROR, each, FATAL, HARMLESS, operator, takingT, type } from "./table.js";

const ALONE = { subject: 0 };
const EXPECTED_FIRST = { expected: 0, subject: 1 };
const SUBJECT_FIRST = { subject: 0, expected: 1 };

/** The names that make a claim, and those that deny it. Positions are those of the methods, which take no `t`. */
const CLAIMS: [Claim, Details, string, string?][] = [
  ["equals", EXPECTED_FIRST, "Equal EqualValues EqualExportedValues Exactly JSONEq YAMLEq", "NotEqual NotEqualValues"],
  ["equals", SUBJECT_FIRST, "ElementsMatch EqualError ErrorIs", "NotElementsMatch NotErrorIs"],
  ["identical", EXPECTED_FIRST, "Same", "NotSame"],
  [
    "close",
    { ...EXPECTED_FIRST, tolerance: 2 },
    "InDelta InDeltaSlice InDeltaMapValues InEpsilon InEpsilonSlice WithinDuration",
  ],
  ["contains", SUBJECT_FIRST, "Contains Subset ErrorContains", "NotContains NotSubset"],
  ["contains", { ...EXPECTED_FIRST, pattern: "text" }, "Regexp", "NotRegexp"],
  ["greater", SUBJECT_FIRST, "Greater"],
  ["at-least", SUBJECT_FIRST, "GreaterOrEqual"],
  ["less", SUBJECT_FIRST, "Less"],
  ["at-most", SUBJECT_FIRST, "LessOrEqual"],
  ["greater", { subject: 0, value: 0 }, "Positive"],
  ["less", { subject: 0, value: 0 }, "Negative"],
  ["length", SUBJECT_FIRST, "Len"],
  ["empty", ALONE, "Empty Zero", "NotEmpty NotZero"],
  ["truthy", ALONE, "True", "False"],
  ["present", ALONE, "NotNil", "Nil"],
  ["succeeds", ALONE, "NoError", "Error"],
  ["type", EXPECTED_FIRST, "IsType Implements", "IsNotType NotImplements"],
  ["exists", ALONE, "FileExists DirExists", "NoFileExists NoDirExists"],
  ["throws", ALONE, "Panics", "NotPanics"],
  ["throws", EXPECTED_FIRST, "PanicsWithValue PanicsWithError"],
  ["satisfies", ALONE, "Condition Eventually Never ErrorAs WithinRange", "NotErrorAs"],
  ["satisfies", ALONE, "IsIncreasing IsDecreasing IsNonIncreasing IsNonDecreasing HTTPError HTTPRedirect"],
  ["status", ALONE, "HTTPSuccess"],
  ["status", { subject: 0, expected: 4 }, "HTTPStatusCode"],
  ["contains", { subject: 0, expected: 4 }, "HTTPBodyContains", "HTTPBodyNotContains"],
];

function assertions(failure: Meaning, common: Details = {}): Api {
  const api: Api = {
    Fail: failure,
    FailNow: FATAL,
    EventuallyWithT: { does: { is: "run", context: "testing.T", polls: true } },
  };
  for (const [claim, details, affirming, denying] of CLAIMS) {
    Object.assign(api, each(affirming, check(claim, { ...common, ...details })));
    if (denying) Object.assign(api, each(denying, check(claim, { ...common, ...details, negated: true })));
  }
  // go-openapi's fork adds generic forms, which end in `T`.
  for (const [name, meaning] of Object.entries(api)) Object.assign(api, each(`${name}f ${name}T ${name}Tf`, meaning));
  return api;
}

function packageOf(methods: Api, name: string): Api {
  return {
    ...takingT(methods),
    New: { gives: name },
    Assertions: type(name),
    ...each("TestingT CollectT", type("testing.T")),
    ...each("ObjectsAreEqual ObjectsAreEqualValues ObjectsExportedFieldsAreEqual", operator("==")),
    ...each("AnError CallerInfo HTTPBody", HARMLESS),
  };
}

const ASSERT = assertions(ERROR);
const REQUIRE = assertions(FATAL);

export const TESTIFY: Libraries = {
  modules: {
    "github.com/stretchr/testify/assert": "testify.assert",
    "github.com/stretchr/testify/require": "testify.require",
    "github.com/stretchr/testify/suite": "testify.suite",
  },
  apis: {
    "testify.assert": packageOf(assertions(ERROR, { reportsTo: 0 }), "testify.assertions"),
    "testify.require": packageOf(REQUIRE, "testify.requirements"),
    "testify.assertions": ASSERT,
    "testify.requirements": REQUIRE,
    "testify.suite": { Suite: type("testify.Suite"), Run: { does: { is: "delegate" } }, "*": HARMLESS },
    "testify.Suite": {
      ...ASSERT,
      T: { gives: "testing.T" },
      Assert: { gives: "testify.assertions" },
      Require: { gives: "testify.requirements" },
      Assertions: type("testify.assertions"),
      Suite: type("testify.Suite"),
      Run: { does: { is: "run" } },
      ...each("SetT SetS", HARMLESS),
    },
  },
};
