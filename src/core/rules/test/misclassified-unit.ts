import type { Rule } from "../../model/detector.js";
import { eachTest, runs } from "./each-test.js";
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
        message: `A unit test uses \`${address}\`, so it fails when that is taken or out of reach, whatever the code does.`,
        fix: "Use port 0 or a double, or file it as an integration test.",
      };
    },
    (test) => test.tier === "unit" && runs(test),
  ),
  page: {
    why: "Unit tests are run everywhere, at once and offline. One that needs a port or a server fails for reasons of its own, and teaches people to ignore red.",
    firesWhen:
      "A test filed as a unit test, by its folder, file name, module or marker, binds a fixed port or reaches a real network address or database.",
    silentOn: "Port 0. In-memory databases. Temporary directories. Reserved example hosts.",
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
