import { expect, it } from "vitest";
import { audit } from "../../support/audit.js";

const shield = (path) => `![](https://img.shields.io/${path})`;

it.each([
  [shield("badge/tests-248%20passing-green"), ["tests 248"]],
  [shield("badge/Unit_Tests-1%2C200%2B-green.svg?style=flat"), ["tests 1200"]],
  [shield("badge/tests-1.5k-green"), ["tests 1500"]],
  [shield("badge/tests-98%2F98-green"), ["tests 98"]],
  [shield("badge/300_tests-green"), ["tests 300"]],
  [shield("static/v1?label=tests&amp;message=40+passed"), ["tests 40"]],
  [shield("badge/test%20coverage-97.5%25-green"), ["coverage 97.5"]],
  [shield("badge/coverage-95%-green"), ["coverage 95"]],
  ["https://badgen.net/badge/tests/77/green", ["tests 77"]],
  [shield("badge/tests-passing-4c1"), []],
  [shield("badge/tests-100%25%20passing-green"), []],
  [shield("badge/tests-jest%2029-green"), []],
  [shield("badge/tested%20on-3.12-blue"), []],
  [shield("badge/type%20coverage-100%25-blue"), []],
  [shield("badge/dynamic/json?label=tests&query=12"), []],
  [`<!-- ${shield("badge/tests-248-green")} -->`, []],
  [`\`\`\`md\n${shield("badge/tests-248-green")}\n\`\`\``, []],
])("reads the claim of %s", async (text, expected) => {
  const { facts } = await audit({ "Readme.md": text });
  expect(facts.product.badges.map(({ claims, figure }) => `${claims} ${figure}`)).toEqual(expected);
});
