import type { Api, Libraries, Meaning } from "../../../core/model/library.js";
import { check, checker, each, HARMLESS, matcher, type } from "./table.js";

const CANNED_ANSWER: Meaning = { does: { is: "double" } };

const DOUBLE: Api = {
  On: { does: { is: "expectation", pins: 1 }, gives: "testify.call" },
  ...each("Called MethodCalled", CANNED_ANSWER),
  EXPECT: { does: { is: "subject", at: 0 }, gives: "gomock.recorder" },
  AssertExpectations: check("verified"),
  AssertCalled: { does: { is: "expectation", pins: 2, strict: true } },
  AssertNotCalled: check("called", { negated: true, method: 1 }),
  AssertNumberOfCalls: check("called", { expected: 2 }),
  Calls: { read: true, does: { is: "calls", withArguments: true } },
};

/** testify's mock, mockery and gomock. Their doubles share one API, since a double does not say who made it. */
export const DOUBLES: Libraries = {
  modules: {
    "github.com/stretchr/testify/mock": "testify.mock",
    "github.com/golang/mock/gomock": "gomock",
    "go.uber.org/mock/gomock": "gomock",
    "github.com/DATA-DOG/go-sqlmock": "sqlmock",
  },
  apis: {
    "testify.mock": {
      Mock: type("testify.double"),
      TestingT: type("testing.T"),
      Anything: checker("anything"),
      ...each("AnythingOfType IsType", matcher("anything")),
      ...each("MatchedBy FunctionalOptions", matcher("satisfies", { expected: 0 })),
      AssertExpectationsForObjects: check("verified", { subject: 1 }),
      "*": HARMLESS,
    },
    "testify.double": { ...DOUBLE, Mock: type("testify.double"), "*": HARMLESS },
    gomock: {
      Controller: type("gomock.double"),
      NewController: { gives: "gomock.double" },
      ...each("Any AssignableToTypeOf", matcher("anything")),
      ...each("Eq InAnyOrder", matcher("equals", { expected: 0 })),
      Nil: matcher("present", { negated: true }),
      Len: matcher("length", { expected: 0 }),
      ...each("Not All AnyOf Cond Regex", matcher("satisfies", { expected: 0 })),
      "*": HARMLESS,
    },
    "gomock.double": { Call: CANNED_ANSWER, "*": HARMLESS },
    // It answers any statement that was not expected with an error.
    sqlmock: { ...each("New NewWithDSN", { does: { is: "expectation", strict: true, none: true } }), "*": HARMLESS },
    double: DOUBLE,
    "gomock.recorder": { "*": { does: { is: "expectation", pins: 0, strict: true }, gives: "testify.call" } },
    "testify.call": {
      Return: { does: { is: "answer" }, gives: "testify.call" },
      ...each("Run Do DoAndReturn RunAndReturn", {
        does: { is: "answer", implementation: true },
        gives: "testify.call",
      }),
      On: { does: { is: "expectation", pins: 1 }, gives: "testify.call" },
      Times: { does: { is: "expectation", times: 0 }, gives: "testify.call" },
      "*": { gives: "testify.call" },
    },
  },
};
