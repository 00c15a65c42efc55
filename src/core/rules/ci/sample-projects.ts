import { source } from "../../base/source.js";
import type { SampleFiles } from "../../model/detector.js";
import type { LanguageId } from "../../model/snapshot.js";

/** A workflow with one job, whose last step is written out from `run:` on. */
export function workflow(step: string): SampleFiles {
  const head = source`
    on: push
    jobs:
      test:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v4
  `;
  return { ".github/workflows/ci.yml": `${head}      - ${step.trimEnd().replaceAll("\n", "\n        ")}\n` };
}

/** A small project in each language. `condition` is the code that makes its one test conditional. */
export function project(language: LanguageId, condition = ""): SampleFiles {
  const projects: Record<LanguageId, SampleFiles> = {
    javascript: {
      "package.json": '{ "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "^4.1.0" } }\n',
      "src/fare.ts": "export const fare = (km: number) => 250 + km * 40;\n",
      "src/fare.test.ts": source`
        import { expect, it } from "vitest";
        import { fare } from "./fare";

        it${condition}("prices a long ride", () => {
          expect(fare(30)).toBe(1450);
        });
      `,
    },
    python: {
      "fare.py": "def fare(km):\n    return 250 + km * 40\n",
      "test_fare.py": source`
        import pytest
        from fare import fare

        ${condition}
        def test_prices_a_long_ride():
            assert fare(30) == 1450
      `,
    },
    go: {
      "go.mod": "module example.com/cab\n",
      "fare.go": "package cab\n\nfunc Fare(km int) int { return 250 + km*40 }\n",
      "fare_test.go": source`
        ${condition}

        package cab

        import "testing"

        func TestPricesALongRide(t *testing.T) {
          if got := Fare(30); got != 1450 {
            t.Errorf("Fare(30) = %d, want 1450", got)
          }
        }
      `,
    },
    rust: {
      "Cargo.toml": '[package]\nname = "cab"\nedition = "2021"\n\n[features]\nslow = []\n',
      "src/lib.rs": "pub fn fare(km: u32) -> u32 {\n    250 + km * 40\n}\n",
      "tests/fare.rs": source`
        ${condition}
        #[test]
        fn prices_a_long_ride() {
            assert_eq!(cab::fare(30), 1450);
        }
      `,
    },
  };
  return projects[language];
}
