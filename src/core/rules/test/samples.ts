import type { Sample, SampleFiles } from "../../model/detector.js";
import type { LanguageId } from "../../model/snapshot.js";

/** One small taxi meter in each language, which the samples of the rules about one test are written against. */

interface Meter {
  shared: SampleFiles;
  /** The path of a test file, in that folder below the usual one. */
  path(folder: string): string;
  /** What a test file with these tests starts with. */
  header(tests: string): string;
}

function imports(tests: string, candidates: [mention: string, line: string][]): string {
  return candidates
    .filter(([mention]) => tests.includes(mention))
    .map(([, line]) => `${line}\n`)
    .join("");
}

const METERS: Record<LanguageId, Meter> = {
  javascript: {
    shared: {
      "package.json":
        '{ "type": "module", "imports": { "#fare": "./fare.js" }, "devDependencies": { "vitest": "^4.0.0" } }\n',
      "fare.js": [
        "export const fare = (km) => 250 + km * 40;",
        "export const receipt = (km) => `Total: ${fare(km)}`;",
        "export const charge = (bank, km) => bank.debit(fare(km));\n",
      ].join("\n"),
    },
    path: (folder) => `test/${folder}fare.test.js`,
    header: () =>
      'import { beforeEach, expect, test, vi } from "vitest";\nimport { charge, fare, receipt } from "#fare";\n',
  },
  python: {
    shared: {
      "pytest.ini": "[pytest]\npythonpath = .\n",
      "fares.py": [
        "def fare(km):\n    return 250 + km * 40\n",
        'def receipt(km):\n    return f"Total: {fare(km)}"\n',
        "def charge(bank, km):\n    bank.debit(fare(km))\n",
      ].join("\n"),
    },
    path: (folder) => `tests/${folder}test_fares.py`,
    header: (tests) =>
      `${imports(tests, [
        ["socket.", "import socket"],
        ["sys.", "import sys"],
        ["time.", "import time"],
        ["pytest.", "import pytest"],
        ["mock.", "from unittest import mock"],
        ["fares.", "import fares"],
      ])}from fares import charge, fare, receipt\n`,
  },
  go: {
    shared: {
      "go.mod": "module example.com/fare\n\ngo 1.22\n",
      "fare.go": [
        'package fare\n\nimport (\n\t"fmt"\n\t"strconv"\n)\n',
        "func Fare(km int) int { return 250 + km*40 }",
        'func Receipt(km int) string { return fmt.Sprint("Total: ", Fare(km)) }',
        "func Parse(text string) (int, error) { km, err := strconv.Atoi(text); return Fare(km), err }",
        "func Charge(bank interface{ Debit(int) }, km int) { bank.Debit(Fare(km)) }\n",
      ].join("\n"),
    },
    path: (folder) => `${folder}fare_test.go`,
    header: (tests) =>
      `package fare_test\n\nimport . "example.com/fare"\n${imports(tests, [
        ["net.", 'import "net"'],
        ["runtime.", 'import "runtime"'],
        ["testing.", 'import "testing"'],
        ["time.", 'import "time"'],
        ["mock.", 'import "github.com/stretchr/testify/mock"'],
        ["It(", 'import . "github.com/onsi/ginkgo/v2"'],
        ["Expect(", 'import . "github.com/onsi/gomega"'],
      ])}`,
  },
  rust: {
    shared: {
      "Cargo.toml": '[package]\nname = "cab"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": [
        "pub fn fare(km: u32) -> u32 { 250 + km * 40 }",
        'pub fn receipt(km: u32) -> String { format!("Total: {}", fare(km)) }',
        "pub fn parse(text: &str) -> Result<u32, std::num::ParseIntError> { text.parse().map(fare) }",
        "pub trait Bank { fn debit(&mut self, cents: u32); }",
        "pub fn charge(bank: &mut dyn Bank, km: u32) { bank.debit(fare(km)); }\n",
      ].join("\n"),
    },
    path: (folder) => (folder ? `tests/${folder}main.rs` : "tests/fare.rs"),
    header: () => "use cab::*;\n",
  },
};

/** For each language: the tests on which the rule fires, and their nearest look-alike on which it does not. */
export function samples(pairs: Partial<Record<LanguageId, [bad: string, good: string]>>, folder = ""): Sample[] {
  return Object.entries(pairs).map(([id, [bad, good]]) => {
    const { shared, path, header } = METERS[id as LanguageId];
    const file = (tests: string): SampleFiles => ({ [path(folder)]: `${header(tests)}\n${tests}\n` });
    return { language: id as LanguageId, shared, bad: file(bad), good: file(good) };
  });
}

/** One test with that body, in each language's own form. */
export function js(body: string, title = "prices five kilometres", opener = "test"): string {
  return `${opener}("${title}", ${body.includes("await ") ? "async " : ""}() => {\n${indented(body, "  ")}\n});`;
}

export function py(body: string, name = "test_five_kilometres"): string {
  return `def ${name}():\n${indented(body, "    ")}`;
}

export function go(body: string, name = "TestFiveKilometres"): string {
  return `func ${name}(t *testing.T) {\n${indented(body, "\t")}\n}`;
}

export function rs(body: string, name = "five_kilometres", attributes = "#[test]\n"): string {
  return `${attributes}fn ${name}() {\n${indented(body, "    ")}\n}`;
}

function indented(body: string, indent: string): string {
  return body.replace(/^/gm, indent);
}

/** A sound check in each language. */
export const PINNED = {
  javascript: "expect(fare(5)).toBe(450);",
  python: "assert fare(5) == 450",
  go: 'if got := Fare(5); got != 450 {\n\tt.Errorf("got %d", got)\n}',
  rust: "assert_eq!(fare(5), 450);",
};
