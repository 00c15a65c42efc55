import { expect, it } from "vitest";
import { gathered } from "../../support/cached.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { folder } from "../../support/repository.js";

it.each(CASE_NAMES)("notices in %s when any one file is added, emptied or removed", async (name) => {
  const { files } = readCase(name);
  // A second test file gets from memory what the first one read.
  const [test] = (await gathered(files)).facts;
  if (test) files[test.path.replace(/(test_)?(?=[^/]*$)/, "$1a")] = files[test.path];
  const whole = await gathered(files);
  for (const path of Object.keys(files)) {
    const { [path]: _, ...rest } = files;
    const [growing, shrinking, emptied] = [folder(), folder(), { ...rest, [path]: "" }];
    const without = await gathered(rest, growing);
    expect((await gathered(files, growing)).facts, `${path} added`).toEqual(whole.facts);
    await gathered(files, shrinking);
    expect((await gathered(rest, shrinking)).facts, `${path} removed`).toEqual(without.facts);
    expect((await gathered(emptied, shrinking)).facts, `${path} emptied`).toEqual((await gathered(emptied)).facts);
  }
});
