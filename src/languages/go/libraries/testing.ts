import type { Api, Libraries } from "../../../core/model/library.js";
import { check, ERROR, each, FATAL, giving, HARMLESS, LOG, type } from "./table.js";

/** The members of `*testing.T`, which several libraries' own contexts embed. */
export const TESTING_T: Api = {
  ...each("Error Errorf Fail", ERROR),
  ...each("Fatal Fatalf FailNow", FATAL),
  ...each("Log Logf", LOG),
  ...each("Skip Skipf", { does: { is: "skip", reason: 0 } }),
  SkipNow: { does: { is: "skip" } },
  ...each("Run Fuzz", { does: { is: "run", context: "testing.T" } }),
  Parallel: { does: { is: "postpone" } },
  Cleanup: { does: { is: "run", later: true } },
  TempDir: giving("scratch"),
  "*": HARMLESS,
};

export const TESTING: Libraries = {
  modules: {
    testing: "testing",
    "testing/quick": "testing.quick",
    "testing/fstest": "testing.fstest",
    "testing/iotest": "testing.iotest",
    "testing/slogtest": "testing.slogtest",
    "testing/synctest": "testing.synctest",
    "testing/cryptotest": "plain",
    "golang.org/x/tools/go/analysis/analysistest": "testing.analysistest",
  },
  apis: {
    testing: {
      ...each("T TB B F", type("testing.T")),
      Short: { does: { is: "option", option: "-short" } },
      "*": HARMLESS,
    },
    "testing.T": TESTING_T,
    "testing.quick": { ...each("Check CheckEqual", check("satisfies", { subject: 0 })), "*": HARMLESS },
    "testing.fstest": { TestFS: check("satisfies", { subject: 0 }), "*": HARMLESS },
    "testing.iotest": { TestReader: check("equals", { subject: 0, expected: 1 }), "*": HARMLESS },
    "testing.slogtest": { TestHandler: check("satisfies", { subject: 0 }), Run: check("satisfies", { subject: 1 }) },
    "testing.synctest": {
      ...each("Test Run", { ...type("testing.bubble"), does: { is: "fake-timers" } }),
      Wait: HARMLESS,
    },
    "testing.bubble": { "()": { does: { is: "run", context: "testing.T" } } },
    "testing.analysistest": { "Run*": check("satisfies", { subject: 2 }), "*": HARMLESS },
  },
};
