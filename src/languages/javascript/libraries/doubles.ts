import type { Api } from "../../../core/model/library.js";
import { SHOULD } from "./chai.js";
import { all, check, does, giving, HARMLESS, leadsTo, pure, WAIT_FOR } from "./meanings.js";

const CALLS = { read: true, does: { is: "calls" } } as const;
const ARGUMENTS = { read: true, does: { is: "calls", withArguments: true } } as const;

/** Members of a double from jest, vitest, sinon, jasmine or node:test. */
export const DOUBLE: Api = {
  ...all(
    "mockReturnValue* mockResolvedValue* mockRejectedValue* returns resolves rejects throws",
    does({ is: "answer" }),
  ),
  ...all("returnValue returnValues resolveTo rejectWith throwError", does({ is: "answer" })),
  ...all("mockImplementation* callsFake callFake", does({ is: "answer", implementation: true })),
  ...all("mockRestore restore callThrough", does({ is: "answer", real: true })),
  ...all(
    "mockReturnThis returnsThis mockClear mockReset mockName resetHistory resetBehavior onCall onFirstCall onSecondCall onThirdCall",
    pure("same"),
  ),
  ...all("yields* callsArg* returnsArg withArgs", pure("same")),
  and: { read: true, does: { is: "operator", op: "same" } },
  mock: ARGUMENTS,
  should: SHOULD,
  ...all("called notCalled calledOnce calledTwice calledThrice callCount", CALLS),
  ...all("args firstCall secondCall thirdCall lastCall calls", ARGUMENTS),
  ...all(
    "calledWith* calledOnceWith* alwaysCalledWith* neverCalledWith* getCall getCalls calledBefore calledAfter",
    does({ is: "calls", withArguments: true }),
  ),
};

/** `jest` and `vi`. */
export const MOCKING: Api = {
  fn: does({ is: "double", implementation: 0 }),
  spyOn: does({ is: "patch", object: 0, key: 1, spy: true }),
  replaceProperty: does({ is: "patch", object: 0, key: 1, replacement: 2 }),
  ...all("mock doMock unstable_mockModule setMock", does({ is: "mock-module" })),
  ...all("unmock doUnmock dontMock", does({ is: "mock-module", undo: true })),
  ...all("importActual requireActual", does({ is: "import-actual" })),
  ...all("importMock requireMock createMockFromModule genMockFromModule mockObject", does({ is: "double" })),
  mocked: pure("same"),
  useFakeTimers: does({ is: "fake-timers" }),
  ...all("hoisted isolateModules isolateModulesAsync", does({ is: "run" })),
  waitFor: WAIT_FOR,
  waitUntil: check("satisfies", { pending: {} }),
  defineHelper: pure("same"),
  ...all("clearAllMocks resetAllMocks restoreAllMocks resetModules useRealTimers", giving("platform")),
  "*": HARMLESS,
};

export const SINON_APIS: Record<string, Api> = {
  sinon: {
    stub: does({ is: "patch", object: 0, key: 1 }),
    spy: does({ is: "patch", object: 0, key: 1, spy: true }),
    replace: does({ is: "patch", object: 0, key: 1, replacement: 2 }),
    fake: leadsTo("sinon.fake"),
    createStubInstance: does({ is: "double" }),
    mock: does({ is: "subject", at: 0 }, "sinon.mock"),
    createSandbox: { gives: "sinon" },
    sandbox: leadsTo("sinon"),
    create: { gives: "sinon" },
    assert: leadsTo("sinon.assert"),
    match: leadsTo("sinon.match"),
    useFakeTimers: does({ is: "fake-timers" }, "plain"),
    ...all("verify verifyAndRestore", check("verified")),
    "*": HARMLESS,
  },
  "sinon.fake": {
    "()": does({ is: "double", implementation: 0 }),
    "*": does({ is: "double", answer: 0 }),
  },
  "sinon.mock": {
    expects: does({ is: "expectation" }, "sinon.mock"),
    ...all("withArgs withExactArgs", does({ is: "expectation", pins: 0 }, "sinon.mock")),
    verify: check("verified"),
    never: does({ is: "expectation", none: true }, "sinon.mock"),
    "*": { gives: "sinon.mock" },
  },
  "sinon.assert": {
    ...all("called calledOnce calledTwice calledThrice", check("called", { subject: 0 })),
    notCalled: check("called", { subject: 0, negated: true }),
    callCount: check("called", { subject: 0, expected: 1 }),
    ...all("calledWith* calledOnceWith* alwaysCalledWith*", check("called-with", { subject: 0 })),
    match: check("contains", { subject: 0, expected: 1 }),
    fail: does({ is: "fail" }),
    "*": check("satisfies", { subject: 0 }),
  },
  "sinon.match": {
    ...all("any defined", { read: true, does: { is: "matcher", claim: "anything" } }),
    ...all("() *", does({ is: "matcher", claim: "satisfies", expected: 0 })),
  },
};
