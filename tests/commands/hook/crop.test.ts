import { describe, expect, test } from "vitest";
import { go, js, PINNED, py, rs, samples } from "../../../src/core/rules/test/samples.js";
import { detect, write } from "../../../src/sdk/test.js";

const OPENERS = {
  javascript: (body, n) => js(body, `ride of ${n} km`),
  python: (body, n) => py(body, `test_ride_of_${n}_km`),
  go: (body, n) => go(body, `TestRideOf${n}Km`),
  rust: (body, n) => rs(body, `ride_of_${n}_km`),
};
const IDLE = { javascript: "fare(5);", python: "fare(5)", go: "Fare(5)", rust: "fare(5);" };

/** Each finding of the change from one list of tests to another, as its rule and the digits of its test's name. */
async function told(language, before, after) {
  const [{ shared, bad, good }] = samples({ [language]: [before.join("\n\n"), after.join("\n\n")] });
  const { findings } = await detect(write(...Object.entries(good)[0]), { project: { ...shared, ...bad } });
  return findings.map(({ rule, test }) => `${rule} ${test.name.replace(/\D/g, "")}`);
}

describe.each(Object.keys(OPENERS))("among other %s tests, old frauds too", (language) => {
  const sound = (n) =>
    OPENERS[language](PINNED[language].replace("(5)", `(${n})`).replace("450", `${250 + 40 * n}`), n);
  const idle = (n) => OPENERS[language](IDLE[language].replace("5", n), n);
  const around = (...middle) => [idle(1), sound(2), ...middle, idle(8), sound(9)];

  test.each([
    ["an added fraud", [], [idle(3)], ["no-assertion 3"]],
    ["an added sound test", [], [sound(3)], []],
    ["a gutted test", [sound(3)], [idle(3)], ["check-weakened 3", "no-assertion 3"]],
    ["a removed test", [sound(3), sound(4)], [sound(4)], ["test-removed 3"]],
    ["a mended fraud", [idle(3)], [sound(3)], []],
  ])("%s is judged alone", async (_, before, after, findings) => {
    expect(await told(language, around(...before), around(...after))).toEqual(findings);
  });
});

test("a gutted helper is seen in a test far from it", async () => {
  const file = (check) => [
    `def check(km):\n    ${check}`,
    py("assert fare(1) == 290", "test_ride_of_1_km"),
    py("check(2)", "test_ride_of_2_km"),
  ];
  expect(await told("python", file("assert fare(km) == 330"), file("fare(km)"))).toEqual([
    "check-weakened 2",
    "no-assertion 2",
  ]);
});

test("a new test that shadows a distant one has disabled it", async () => {
  const old = [1, 2].map((n) => py(`assert fare(${n}) == ${250 + 40 * n}`, `test_ride_of_${n}_km`));
  expect(await told("python", old, [...old, py("assert fare(3) == 370", "test_ride_of_1_km")])).toContain(
    "uncollected-test 1",
  );
});
