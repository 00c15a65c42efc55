import type { Api, Meaning } from "../../../core/model/library.js";
import { builder, check, does, each, namespace, PLAIN, step } from "./meanings.js";

const EXPECTATION = "mockall.expectation";
/** What an HTTP mock verifies is that a request with its method, path and body came. */
function requested(api: string): Meaning {
  return check("satisfies", {}, api);
}

export const DOUBLES: Record<string, Api> = {
  mockall: { $mock: does({ is: "double" }), ...each("predicate Sequence", PLAIN) },
  double: {
    // mockall verifies an expectation only if it is given a count; one with pinned arguments fails on any others.
    ...each("expect expect_*", step(EXPECTATION)),
    checkpoint: {},
  },
  [EXPECTATION]: builder(EXPECTATION, {
    ...each("times once", does({ is: "expectation", strict: true, times: 0 }, EXPECTATION)),
    never: does({ is: "expectation", strict: true, none: true }, EXPECTATION),
    ...each("with withf withf_st", does({ is: "expectation", pins: 0, strict: true }, EXPECTATION)),
    ...each(
      "returning returning_st return_once return_once_st",
      does({ is: "answer", implementation: true }, EXPECTATION),
    ),
    ...each("return_const return_const_st return_var", does({ is: "answer" }, EXPECTATION)),
  }),
  mockito: {
    ...each("Server ServerGuard", namespace("mockito.mock")),
    mock: { gives: "mockito.mock" },
    "*": PLAIN,
  },
  "mockito.mock": builder("mockito.mock", {
    "assert*": requested("mockito.mock"),
    ...each("url host_with_port matched*", {}),
  }),
  httpmock: { MockServer: namespace("httpmock.mock"), prelude: namespace("httpmock"), "*": PLAIN },
  "httpmock.mock": builder("httpmock.mock", {
    "assert*": requested("httpmock.mock"),
    ...each("url base_url address hits* calls*", {}),
  }),
  wiremock: { ...each("Mock MockServer", namespace("wiremock.mock")), "*": PLAIN },
  "wiremock.mock": builder("wiremock.mock", {
    ...each("expect verify", requested("wiremock.mock")),
    ...each("uri address received_requests", {}),
  }),
};
