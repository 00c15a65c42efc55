import { memoize, noteRead, type Reading, readInto } from "./memo.js";

/** The name of a read that is a look-up starts with this. */
export const LOOK_UP = "\0!";

/** Indexes of many files. Work that looks something up depends on the answer, and not on every file that was searched. */
export class Indexes {
  readonly #summaries = new Map<string, (key: string) => unknown>();

  /** `summarise` gives, as plain data, all of an answer that its users may look at. */
  add<Answer>(
    name: string,
    find: (key: string) => Answer,
    summarise = (answer: Answer): unknown => answer,
  ): (key: string) => Answer {
    const lookUp = memoize((key) => {
      const searched: Reading = new Set();
      const answer = readInto(searched, () => find(key));
      // With no cache no read is noted, and nothing need be kept.
      if (searched.size > 0) noteRead(LOOK_UP + JSON.stringify([name, key]));
      return answer;
    });
    this.#summaries.set(name, (key) => summarise(lookUp(key)));
    return lookUp;
  }

  /** Today's answer to a look-up that was noted as read. */
  summary(read: string): unknown {
    const [name, key]: [string, string] = JSON.parse(read.slice(LOOK_UP.length));
    return (this.#summaries.get(name) as (key: string) => unknown)(key);
  }
}
