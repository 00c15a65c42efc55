import type { Rule } from "../../model/detector.js";
import { runs } from "../../verdict/summary.js";
import { eachTest } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

const RUST_SLEEP = "std::thread::sleep(std::time::Duration::from_millis(500));";

export const sleepSync: Rule = {
  id: "sleep-sync",
  severity: "warning",
  summary: "a fixed sleep between the action and its assertion",
  examines: "tests",
  detect: eachTest((test) => {
    if (!test.sleep || !runs(test)) return undefined;
    return {
      location: test.sleep,
      message:
        "The test sleeps for a fixed time before its assertion, which makes it slow, and may make its result depend on how busy the machine is.",
      fix: "Wait for the event itself, poll with a deadline, or use a fake clock.",
    };
  }),
  page: {
    why: "A test that depends on timing is flaky, and flaky tests often end up skipped.",
    firesWhen:
      "The test calls production code, sleeps for a fixed time on the real clock, and then makes an assertion.",
    silentOn:
      "The rule does not report fake timers, polling loops, a sleep in another thread or goroutine, or one that simulates work inside a callback. It also accepts a sleep before a check that nothing has happened or changed, because no event can be awaited for that.",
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
