import { Cache, openShelf } from "../../src/engine/cache/cache.js";
import { gatherFacts } from "../../src/engine/pipeline/gather.js";
import { memorySnapshot } from "../../src/repo/snapshot/memory.js";

/** The facts as JSON, and the files that had to be examined for them. */
export async function gathered(files, directory, options = {}) {
  const source = memorySnapshot(files);
  const place = { directory, build: "test" };
  const shelf = directory && openShelf(place);
  const cache = shelf && new Cache(place, source, shelf);
  const examined = [];
  if (cache) {
    const put = cache.put.bind(cache);
    cache.put = (key, text) => [put(key, text), key.startsWith("file ") && examined.push(key.split(" ").at(-1))];
  }
  const facts = await gatherFacts(cache?.snapshot ?? source, { ...options, cache });
  shelf?.traces.save();
  const { ci, coverage, product } = facts;
  return {
    project: JSON.parse(JSON.stringify({ ci, coverage, product })),
    facts: JSON.parse(JSON.stringify(facts.files)),
    examined,
  };
}
