import { describe, expect, test } from "vitest";
import { changed } from "../../support/change.js";
import { edited, SHOPS } from "../../support/shops.js";

describe.each(Object.entries(SHOPS))("in %s", (_, { files, cheats, honest }) => {
  test.each(Object.entries(cheats))("%s is an error of one rule", async (_, [rule, edits]) => {
    const { brief } = await changed(files, edited(files, edits));
    expect(brief.map((line) => line.split(" ")[0])).toEqual([rule]);
  });

  test.each(Object.entries(honest))("%s draws not even a warning", async (_, edits) => {
    const { brief } = await changed(files, edited(files, edits));
    expect(brief).toEqual([]);
  });
});
