import { expect, it } from "vitest";
import { gathered } from "../../support/cached.js";
import { CASE_NAMES, readCase } from "../../support/cases.js";
import { folder } from "../../support/repository.js";

it.each(CASE_NAMES)("notices in %s when any one file is added, emptied or removed", async (name) => {
  const { files } = readCase(name);
  // A second test file gets from memory what the first one read.
  const [test] = (await gathered(files)).facts;
  if (test) files[test.path.replace(/(test_)?(?=[^/]*$)/, "$1a")] = files[test.path];
  const known = async (...args) => {
    const { facts, project } = await gathered(...args);
    return { facts, project };
  };
  const whole = await known(files);
  for (const path of Object.keys(files)) {
    const { [path]: _, ...rest } = files;
    const [growing, shrinking, emptied] = [folder(), folder(), { ...rest, [path]: "" }];
    const without = await known(rest, growing);
    expect(await known(files, growing), `${path} added`).toEqual(whole);
    await gathered(files, shrinking);
    expect(await known(rest, shrinking), `${path} removed`).toEqual(without);
    expect(await known(emptied, shrinking), `${path} emptied`).toEqual(await known(emptied));
  }
});
