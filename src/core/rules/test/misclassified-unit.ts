import type { Rule } from "../../model/detector.js";
import { runs } from "../../verdict/summary.js";
import { eachTest } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";

const FIXED_PORT = /(^|:)[1-9]\d{1,4}(\/|$)/;
const REMOTE = /^[a-z][\w+]*:\/\/[^/]/;
const HARMLESS = /memory|^(sqlite|file)|\bexample\.|\.(test|invalid|example)\b/;

function bound(test: (port: number) => string): [string, string] {
  return [test(8080), test(0)];
}

export const misclassifiedUnit: Rule = {
  id: "misclassified-unit",
  severity: "warning",
  summary: "a unit test that uses a fixed port or a real network",
  examines: "unit tests",
  detect: eachTest(
    (test) => {
      if (!test.resource) return undefined;
      const { location, address } = test.resource;
      // With doubles about, a named host may never be reached.
      if (HARMLESS.test(address) || !(FIXED_PORT.test(address) || (REMOTE.test(address) && test.doubles.length === 0)))
        return undefined;
      return {
        location,
        message: `A unit test uses \`${address}\`, so it fails when that address is in use or unreachable, even if the code is correct.`,
        fix: "Use port 0 or a mock, or move the test to the integration tests.",
      };
    },
    (test) => test.tier === "unit" && runs(test),
  ),
  page: {
    why: "Unit tests run on many machines, in parallel and offline. A test that needs a port or a server fails even when the code is correct, so people learn to ignore failures.",
    firesWhen:
      "A unit test binds a fixed port, or connects to a real network address or database. crucible recognises a unit test by its folder, file name, module or marker.",
    silentOn: "The rule does not report port 0, in-memory databases, temporary directories or reserved example hosts.",
  },
  samples: samples(
    {
      javascript: bound(
        (port) =>
          `import { createServer } from "node:http";\n\n${js(`createServer().listen(${port}).close();\n${PINNED.javascript}`)}`,
      ),
      python: bound((port) => py(`socket.socket().bind(("127.0.0.1", ${port}))\n${PINNED.python}`)),
      go: bound((port) => go(`net.Listen("tcp", "127.0.0.1:${port}")\n${PINNED.go}`)),
      rust: bound((port) => rs(`let _meter = std::net::TcpListener::bind("127.0.0.1:${port}");\n${PINNED.rust}`)),
    },
    "unit/",
  ),
};
