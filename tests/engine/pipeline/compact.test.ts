import { expect, it } from "vitest";
import { packed, unpacked } from "../../../src/engine/pipeline/compact.js";
import { audit } from "../../support/audit.js";
import { generateProject } from "../../support/generate.js";

it("changes no fact in making them smaller", async () => {
  const { files } = (await audit(generateProject(5))).facts;
  expect(files.map(packed).map(unpacked)).toEqual(files);
});
