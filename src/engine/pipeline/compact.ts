import type { Target, TestFile } from "../../core/model/facts.js";

/**
 * The same facts in about half the memory. A string cut from a source keeps the whole source alive, so all are copied,
 * and what every test of a file repeats is then held once.
 */
export function compacted(original: TestFile): TestFile {
  const file: TestFile = JSON.parse(JSON.stringify(original));
  const texts = new Map<string, string>();
  const targets = new Map<string, Target>();
  function shared<Value>(known: Map<string, Value>, key: string, value: Value): Value {
    if (!known.has(key)) known.set(key, value);
    return known.get(key) as Value;
  }
  const text = (value: string): string => shared(texts, value, value);
  for (const test of file.tests) {
    test.location.file = text(test.location.file);
    test.suite = test.suite.map(text);
    test.setupDigest = text(test.setupDigest);
    test.targets = test.targets.map((target) => shared(targets, `${target.name} ${target.file}`, target));
    for (const check of test.checks) {
      check.location.file = text(check.location.file);
      check.library = text(check.library);
      check.subject = text(check.subject);
    }
  }
  return file;
}
