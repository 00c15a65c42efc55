import type { Rule } from "../../model/detector.js";
import type { Test } from "../../model/facts.js";
import { runs } from "../../verdict/summary.js";
import { firstAtEachLine } from "../places.js";
import { js, py, samples } from "./samples.js";

function isFiledAsIntegration(test: Test): boolean {
  return test.tier === "integration" || test.tier === "e2e";
}

const JS_CHECK = 'expect(receipt(5)).toBe("Total: 450");';
const PY_CHECK = '    assert receipt(5) == "Total: 450"';

function goSample(doubled: string): Record<string, string> {
  const test = `package integration

import (
\t"testing"

\t"example.com/fare"
)

${doubled ? "type fakeTariff struct{}\n\nfunc (fakeTariff) Price(int) int { return 450 }\n\n" : ""}func TestTollIsAdded(t *testing.T) {
\tif got := fare.WithToll(${doubled || "fare.DayTariff{}"}, 5); got != 525 {
\t\tt.Errorf("got %d", got)
\t}
}
`;
  return { "integration/toll_test.go": test };
}

export const mockedIntegration: Rule = {
  id: "mocked-integration",
  severity: "warning",
  summary: "an integration test that mocks the repository's own modules",
  examines: "integration and e2e tests",
  detect: ({ tests }) => {
    const filed = tests.filter((test) => isFiledAsIntegration(test) && runs(test));
    const mocking = filed.flatMap((test) => {
      const own = test.doubles.filter((double) => double.replaces !== undefined);
      return own[0] ? { test, own, first: own[0] } : [];
    });
    // A mock at the top of a file is one fault, however many tests run under it.
    const detections = firstAtEachLine(mocking, ({ first }) => first.location).map(({ test, own, first }) => {
      const others = own.length > 1 ? ` (and ${own.length - 1} more)` : "";
      return {
        location: first.location,
        test,
        message: `This ${test.tier} test puts a mock, \`${first.name}\`, in the place of code in ${first.replaces}${others}, so it stays green when the real parts do not work together.`,
        fix: "Use the real module and mock only external services, or move the test to the unit tests.",
        evidence: own.map(({ location, replaces }) => ({ location, note: `replaces ${replaces}` })),
      };
    });
    return { examined: filed.length, detections };
  },
  page: {
    why: "An integration test should find parts that do not work together. It cannot do that when those parts are mocked, but its name still suggests that it does.",
    firesWhen:
      "An integration, e2e or smoke test mocks a function, class or module of this repository. crucible recognises such a test by its folder, file name, marker or build tag.",
    silentOn:
      "The rule does not report mocks of third-party services, the clock or the environment, or of your own code that only wraps a library's call to those. crucible decides this from what the mocked code does, not from its name.\n\nIt also accepts changed constants and settings, spies that call the real function, and an interface that callers are meant to implement. Cargo's `tests/` folder alone does not make a test an integration test. Neither does a name that the test shares with the code beside it.",
  },
  samples: [
    ...samples(
      {
        javascript: [`vi.mock("#fare");\n\n${js(JS_CHECK)}`, `vi.mock("stripe");\n\n${js(JS_CHECK)}`],
        python: [
          py(`with mock.patch("fares.fare", return_value=450):\n${PY_CHECK}`),
          py(`with mock.patch("time.time", return_value=0):\n${PY_CHECK}`),
        ],
      },
      "integration/",
    ),
    {
      language: "go",
      shared: {
        "go.mod": "module example.com/fare\n\ngo 1.22\n",
        "toll.go":
          "package fare\n\ntype DayTariff struct{}\n\nfunc (DayTariff) Price(km int) int { return 250 + km*40 }\n\nfunc WithToll(tariff interface{ Price(int) int }, km int) int { return tariff.Price(km) + 75 }\n",
      },
      bad: goSample("fakeTariff{}"),
      good: goSample(""),
    },
  ],
};
