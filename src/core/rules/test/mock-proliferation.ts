import { sumOf } from "../../base/order.js";
import type { Detection, Rule } from "../../model/detector.js";
import { suiteOf } from "../../verdict/summary.js";
import { js, PINNED, py, samples } from "./samples.js";

const MAX_SHARE = 0.3;
/** Below this, a share says little. */
const MIN_TESTS = 10;

/** A suite of the least size, in which `mocked` tests open with that line. */
function suite(write: (body: string, index: number) => string, check: string, patch: string, mocked: number): string {
  return Array.from({ length: MIN_TESTS }, (_, index) => write(index < mocked ? patch + check : check, index)).join(
    "\n\n",
  );
}

const jsSuite = (mocked: number): string =>
  `import * as meter from "#fare";\n\n${suite((body, index) => js(body, `prices ride ${index}`), PINNED.javascript, 'vi.spyOn(meter, "charge").mockReturnValue(0);\n', mocked)}`;
const pySuite = (mocked: number): string =>
  suite(
    (body, index) => py(body, `test_ride_${index}`),
    PINNED.python,
    'with mock.patch("fares.charge"):\n    ',
    mocked,
  );

export const mockProliferation: Rule = {
  id: "mock-proliferation",
  severity: "warning",
  summary: "a suite in which more than 30% of the tests mock the repository's own modules",
  examines: "tests",
  detect: (facts) => {
    const files = suiteOf(facts);
    const [running, mocked] = [sumOf(files, (file) => file.running), sumOf(files, (file) => file.mocked)];
    if (running < MIN_TESTS || mocked <= running * MAX_SHARE) return { examined: running, detections: [] };
    const worst = files.reduce((most, file) => (file.mocked > most.mocked ? file : most));
    const detection: Detection = {
      location: { file: worst.path, line: 1, column: 1 },
      message: `${mocked} of ${running} tests (${Math.round((100 * mocked) / running)}%) mock the repository's own modules, ${worst.mocked} of them in this file, so the suite can pass when the real modules do not work together.`,
      fix: "Use the real modules, and keep mocks for the network, the clock and outside services.",
    };
    return { examined: running, detections: [detection] };
  },
  page: {
    why: "A mock of your own code is an assumption about how that code behaves, and nothing checks it. When many tests use such mocks, the suite tests the assumptions instead of the code.",
    firesWhen:
      "A suite has at least ten tests, and more than 30% of them mock a function, class or module of this repository. The finding is in the file with the most such tests.",
    silentOn:
      "The rule does not count mocks of external services. It does nothing when the run is limited to some paths, because it then sees only a part of the suite.",
  },
  samples: samples({ javascript: [jsSuite(4), jsSuite(3)], python: [pySuite(4), pySuite(3)] }),
};
