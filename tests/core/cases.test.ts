import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { audit } from "../support/audit.js";

/** Each case is a small repository: header lines say what must hold, and `-- path --` opens a file. */
const CASES = new URL("../../fixtures/cases/", import.meta.url);

function parse(text) {
  const [header, ...parts] = text.split(/^-- (.+) --\n/m);
  const files = {};
  for (let index = 0; index < parts.length; index += 2) files[parts[index]] = parts[index + 1];
  return { expectations: header.match(/^(tests|fire|error|silent|never): .+$/gm), files };
}

function fires(findings, [rule, file, name]) {
  return findings.some((found) => found.rule === rule && found.file === file && (!name || found.test?.name === name));
}

const HOLDS = {
  tests: ({ facts }, [count]) => facts.tests.length === Number(count),
  fire: ({ findings }, fields) => fires(findings, fields),
  error: ({ findings }, fields) =>
    fires(
      findings.filter(({ severity }) => severity === "error"),
      fields,
    ),
  never: ({ of }, [rule]) => of(rule).length === 0,
  silent: ({ facts, findings, verdicts }, [file, name]) =>
    facts.tests.some((found) => found.name === name && found.location.file === file) &&
    verdicts[name] === "real" &&
    !findings.some((found) => found.file === file && found.test?.name === name && found.severity === "error"),
};

test.each(readdirSync(CASES))("%s", async (name) => {
  const { expectations, files } = parse(readFileSync(new URL(name, CASES), "utf8"));
  const result = await audit(files);
  const holding = expectations.filter((line) => {
    const [, kind, fields] = /^(\w+): (.+)$/.exec(line);
    return HOLDS[kind](result, fields.split(" | "));
  });
  expect(holding).toEqual(expectations);
});
