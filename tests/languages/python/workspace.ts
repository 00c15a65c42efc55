import { createLanguage } from "../../../src/languages/python/index.js";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";

const language = await createLanguage();

export function open(files) {
  return language.open(memorySnapshot(files));
}

export function declarations(files) {
  const workspace = open(files);
  return workspace.testFiles().flatMap((file) => workspace.declarations(file));
}

export function nodeId({ module, suite, name }) {
  return [module, ...suite, name].join("::");
}
