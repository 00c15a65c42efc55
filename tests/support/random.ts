/** A stream of choices that its seed alone decides. */
export function random(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  function below(limit) {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }
  return { below, pick: (items) => items[below(items.length)] };
}

/** `count` seeds; for a longer run by hand, CRUCIBLE_FUZZ times as many. */
export function seeds(count) {
  return Array.from({ length: count * Number(process.env.CRUCIBLE_FUZZ ?? 1) }, (_, seed) => seed);
}

const JUNK = [
  ..."()[]{}<>\"'`\\#$*&|!?:;,.=@%-\n\t\0é💥\u2028",
  "/*",
  "${",
  '"""',
  'r#"',
  "=>",
  "${{",
  "<<: *a",
  "$(",
  "else",
];

/** The text after a few of the accidents that befall files: cuts, repeats, stray characters, a failed merge. */
export function damage(text, { below, pick }) {
  let damaged = text;
  for (let left = 1 + below(3); left > 0; left--) {
    const at = below(damaged.length + 1);
    const [before, part, after] = [damaged.slice(0, at), damaged.slice(at, at + below(60)), damaged.slice(at)];
    damaged = pick([
      () => before,
      () => before + after.slice(part.length),
      () => before + part + after,
      () => before + pick(JUNK) + after,
      () => before + pick(JUNK).repeat(below(600)) + after,
      () => before + after.replace(/\w+/, pick(["null", "[]", "{}", "0", "true", "__proto__", "constructor"])),
      () => before + after.replace(/(?<=[:=] ).*/, pick(["", "null", "[[]]", "{}", "7", '[{"a": 1}]'])),
      () => before + after.replace(/\n\s+/, "\n"),
      () => `${before}\n<<<<<<< HEAD\n${part}\n=======\n${after}`,
    ])();
  }
  return damaged;
}
