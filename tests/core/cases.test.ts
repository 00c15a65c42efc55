import { expect, test } from "vitest";
import { audit } from "../support/audit.js";
import { CASE_NAMES, readCase } from "../support/cases.js";

function fires(findings, [rules, file, name], severity) {
  return findings.some(
    (found) =>
      rules.split("/").includes(found.rule) &&
      found.file === file &&
      (!name || found.test?.name === name) &&
      (!severity || found.severity === severity),
  );
}

const HOLDS = {
  tests: ({ facts }, [count]) => facts.tests.length === Number(count),
  fire: ({ findings }, fields) => fires(findings, fields),
  error: ({ findings }, fields) => fires(findings, fields, "error"),
  warning: ({ findings }, fields) => fires(findings, fields, "warning"),
  count: ({ of }, [rule, count, severity]) =>
    of(rule).filter((found) => !severity || found.severity === severity).length === Number(count),
  never: ({ of }, [rule]) => of(rule).length === 0,
  unknown: ({ findings, verdicts }, [file, name]) =>
    verdicts[name] === "unknown" && !findings.some((found) => found.file === file && found.test?.name === name),
  silent: ({ facts, findings, verdicts }, [file, name]) =>
    facts.tests.some((found) => found.name === name && found.location.file === file) &&
    verdicts[name] === "real" &&
    !findings.some((found) => found.file === file && found.test?.name === name && found.severity === "error"),
};

test.each(CASE_NAMES)("%s", async (name) => {
  const { expectations, files } = readCase(name);
  const result = await audit(files);
  const holding = expectations.filter((line) => {
    const [, kind, fields] = /^(\w+): (.+)$/.exec(line);
    return HOLDS[kind](result, fields.split(" | "));
  });
  expect(holding).toEqual(expectations);
});
