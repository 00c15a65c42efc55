import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Target, TestFile } from "../../core/model/facts.js";

/** For facts that wait while other files are examined. It is a copy, since zlib gives a part of a larger buffer. */
export function packed(file: TestFile): Uint8Array {
  return new Uint8Array(deflateRawSync(JSON.stringify(file), { level: 1 }));
}

/**
 * The same facts in about half the memory that they first took. No string keeps a whole source alive any more, and what
 * every test of a file repeats is held once.
 */
export function unpacked(bytes: Uint8Array): TestFile {
  const file: TestFile = JSON.parse(inflateRawSync(bytes).toString());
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
