import type { Rule } from "../../model/detector.js";
import { eachTest, runs } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

const RUST_SLEEP = "std::thread::sleep(std::time::Duration::from_millis(500));";

export const sleepSync: Rule = {
  id: "sleep-sync",
  severity: "warning",
  summary: "a fixed sleep between the action and its check",
  examines: "tests",
  detect: eachTest((test) => {
    if (!test.sleep || !runs(test)) return undefined;
    return {
      location: test.sleep,
      message:
        "A fixed sleep stands between the action and its check, so the test is slow on a fast machine and fails on a busy one.",
      fix: "Wait for the event itself, poll with a deadline, or use a fake clock.",
    };
  }),
  page: {
    why: "A test that races the clock fails now and then, and a test that fails now and then gets skipped.",
    firesWhen: "A fixed real sleep stands between a call of production code and a check.",
    silentOn: "Fake timers. Polling loops. A sleep inside a callback, as the simulated work.",
  },
  samples: samples({
    javascript: [
      js("const cents = fare(5);\nawait new Promise((resolve) => setTimeout(resolve, 500));\nexpect(cents).toBe(450);"),
      js("await vi.waitFor(() => expect(fare(5)).toBe(450));"),
    ],
    python: [
      py("cents = fare(5)\ntime.sleep(0.5)\nassert cents == 450"),
      py(`while fare(5) == 0:\n    time.sleep(0.01)\n${PINNED.python}`),
    ],
    go: [
      go(`Fare(5)\ntime.Sleep(time.Second)\n${PINNED.go}`),
      go(`for Fare(5) == 0 {\n\ttime.Sleep(time.Millisecond)\n}\n${PINNED.go}`),
    ],
    rust: [
      rs(`fare(5);\n${RUST_SLEEP}\n${PINNED.rust}`),
      rs(`while fare(5) == 0 {\n    ${RUST_SLEEP}\n}\n${PINNED.rust}`),
    ],
  }),
};
