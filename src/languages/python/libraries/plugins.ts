import type { Api, Meaning } from "../../../core/model/library.js";
import { check, each, HARMLESS, named, namespace, PLAIN, TIME_LIMIT } from "./meanings.js";

const SNAPSHOT: Meaning = { does: { is: "matcher", claim: "snapshot", expected: 0 } };
const FREEZES: Meaning = { does: { is: "fake-timers" }, gives: "plain" };
const REQUESTS: Meaning = { does: { is: "network", address: named("url", 0) } };

function matcher(claim: "anything" | "type" | "equals" | "present" | "satisfies", expected?: number): Meaning {
  return { does: { is: "matcher", claim, expected } };
}

/** Smaller test libraries. */
export const PLUGIN_APIS: Record<string, Api> = {
  hypothesis: { ...each("given example settings seed reproduce_failure", HARMLESS), "*": PLAIN },
  inline_snapshot: { ...each("snapshot external_file", SNAPSHOT), "*": PLAIN },
  "snapshot.fixture": {
    "assert*": check("snapshot", { subject: 0 }),
    match: check("snapshot", { subject: -1 }),
    "*": PLAIN,
    "()": PLAIN,
  },
  "snapshot.regression": { check: check("snapshot", { subject: 0 }) },
  approvaltests: { "verify*": check("snapshot", { subject: 0 }), approvals: namespace("approvaltests"), "*": PLAIN },
  dirty_equals: { AnyThing: matcher("anything"), IsInstance: matcher("type", 0), "*": PLAIN },
  hamcrest: {
    assert_that: check("matches", { subject: 0, expected: 1 }),
    equal_to: matcher("equals", 0),
    instance_of: matcher("type", 0),
    not_none: matcher("present"),
    anything: matcher("anything"),
    "*": matcher("satisfies", 0),
  },
  assertpy: {
    assert_that: { does: { is: "subject", at: 0, needsMatcher: true }, gives: "assertpy.subject" },
    fail: { does: { is: "fail" } },
    "*": PLAIN,
  },
  "assertpy.subject": {
    is_equal_to: check("equals", { expected: 0 }, "assertpy.subject"),
    is_not_none: check("present", {}, "assertpy.subject"),
    is_true: check("truthy", {}, "assertpy.subject"),
    ...each("is_instance_of is_type_of", check("type", { expected: 0 }, "assertpy.subject")),
    ...each("described_as extracting", { gives: "assertpy.subject" }),
    "*": check("satisfies", {}, "assertpy.subject"),
  },
  playwright: {
    expect: { does: { is: "subject", at: 0, needsMatcher: true }, gives: "playwright.expect" },
    "*": PLAIN,
  },
  "playwright.expect": each("to_* not_to_*", check("satisfies")),
  "zope.interface.verify": each("verifyClass verifyObject", check("satisfies", { subject: 1 })),
  jsonschema: { validate: check("satisfies", { subject: named("instance", 0) }), "*": PLAIN },
  // responses, respx, requests-mock and pytest-httpx: stubs of the network, whose requests can be asked about.
  "http.stub": {
    "assert*": check("called-with"),
    ...each("() activate get post put patch delete head route add mock Mocker RequestsMock", { gives: "http.stub" }),
    "*": PLAIN,
  },
  "http.client": { ...each("get post put patch delete head", REQUESTS), "*": PLAIN },
  anyio: { ...each("fail_after fail_at", TIME_LIMIT), "*": PLAIN },
  freezegun: { ...each("freeze_time travel", FREEZES), "*": PLAIN },
  "freezegun.freezer": { "*": FREEZES },
};
