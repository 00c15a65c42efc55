import type { Api, Meaning } from "../../../core/model/library.js";
import { check, compares, each, HARMLESS, named, namespace, PLAIN } from "./meanings.js";
import { statusCodes } from "./standard.js";
import { TEST_CASE } from "./unittest.js";

const assertions: Api = {
  ...TEST_CASE,
  ...each("assertContains assertRedirects assertTemplateUsed", compares("contains")),
  assertNotContains: compares("contains", { negated: true }),
  ...each(
    "assertJSONEqual assertHTMLEqual assertXMLEqual assertURLEqual assertQuerySetEqual assertQuerysetEqual",
    compares("equals"),
  ),
  assertRaisesMessage: check("throws", { subject: 2, expected: named("expected_message", 1) }, "plain"),
  ...each("assertNumQueries assertWarnsMessage", check("satisfies", {}, "plain")),
  ...each("client async_client settings modify_settings captureOnCommitCallbacks live_server_url setUpTestData", PLAIN),
};

const TEST_CLASS: Meaning = namespace("django.TestCase");

export const DJANGO_APIS: Record<string, Api> = {
  django: { test: namespace("django.test"), status: namespace("django.status"), "*": PLAIN },
  "django.test": {
    ...each(
      `SimpleTestCase TestCase TransactionTestCase LiveServerTestCase StaticLiveServerTestCase APISimpleTestCase
      APITestCase APITransactionTestCase APILiveServerTestCase URLPatternsTestCase WebTest TransactionWebTest`,
      TEST_CLASS,
    ),
    ...each("testcases utils", namespace("django.test")),
    ...each(
      "override_settings modify_settings tag skipUnlessDBFeature skipIfDBFeature isolate_apps ignore_warnings",
      HARMLESS,
    ),
    "*": PLAIN,
  },
  "django.TestCase": assertions,
  "django.queries": { "()": check("satisfies", {}, "plain") },
  "django.status": statusCodes((name, code) => `HTTP_${code}_${name}`),
};
