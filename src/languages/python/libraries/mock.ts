import type { Api, Behaviour, Meaning } from "../../../core/model/library.js";
import { check, each, HARMLESS, named, namespace, PLAIN } from "./meanings.js";

const BEHAVIOUR: Behaviour = {
  answer: named("return_value"),
  implementation: named("side_effect"),
  wraps: named("wraps"),
};
const MAKES_DOUBLE: Meaning = { does: { is: "double", ...BEHAVIOUR } };

const mock: Api = {
  ...each(
    `Mock MagicMock AsyncMock NonCallableMock NonCallableMagicMock PropertyMock ThreadingMock create_autospec mock_open`,
    MAKES_DOUBLE,
  ),
  patch: namespace("unittest.patch"),
  mock: namespace("unittest.mock"),
  ANY: { read: true, does: { is: "matcher", claim: "anything" } },
  "*": PLAIN,
};

/** Only a mock has these, so they are known even on a value that we did not see being made. */
export const MOCK_ASSERTIONS: Api = {
  ...each("assert_called assert_awaited", check("called")),
  ...each("assert_called_once assert_awaited_once", check("called", { value: 1 })),
  ...each("assert_not_called assert_not_awaited", check("called", { negated: true })),
  ...each(
    `assert_called_with assert_called_once_with assert_any_call assert_has_calls
    assert_awaited_with assert_awaited_once_with assert_any_await assert_has_awaits`,
    check("called-with"),
  ),
};

const double: Api = {
  ...MOCK_ASSERTIONS,
  // Any other name that starts so raises AttributeError, so it cannot pass unnoticed.
  ...each("assert* assret* asert* aseert* assrt*", check("called-with")),
  ...each("called_once called_with called_once_with not_called any_call has_calls", {
    does: { is: "inert", reason: "missing-prefix" },
  }),
  ...each(
    "called_twice called_times was_called* was_not_called awaited_once* toHaveBeenCalled* should_have_been_called*",
    {
      does: { is: "inert", reason: "not-an-assertion" },
    },
  ),
  return_value: { read: true, does: { is: "answer" } },
  side_effect: { read: true, does: { is: "answer", implementation: true } },
  ...each("called call_count await_count", { read: true, does: { is: "calls" } }),
  ...each("call_args call_args_list await_args await_args_list mock_calls method_calls spy_return spy_return_list", {
    read: true,
    does: { is: "calls", withArguments: true },
  }),
  ...each("reset_mock configure_mock attach_mock mock_add_spec", {}),
};

export const MOCK_APIS: Record<string, Api> = {
  double,
  "unittest.mock": mock,
  "unittest.patch": {
    "()": { does: { is: "patch", object: named("target", 0), replacement: named("new", 1), ...BEHAVIOUR } },
    object: {
      does: {
        is: "patch",
        object: named("target", 0),
        key: named("attribute", 1),
        replacement: named("new", 2),
        ...BEHAVIOUR,
      },
    },
    context_manager: namespace("unittest.patch"),
    "*": HARMLESS,
  },
  "pytest.mocker": {
    ...mock,
    ...each("stub async_stub", MAKES_DOUBLE),
    spy: { does: { is: "patch", object: named("obj", 0), key: named("name", 1), spy: true } },
  },
  "pytest.monkeypatch": {
    setattr: {
      does: { is: "patch", object: named("target", 0), key: named("name", 1), replacement: named("value", 2) },
    },
    ...each("() context", { gives: "pytest.monkeypatch" }),
    "*": PLAIN,
  },
};
