import leven from "leven";

const LONGEST_WORD = 60;

/** The known word that `word` is probably a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = word.slice(0, LONGEST_WORD).toLowerCase();
  const [best] = known
    .map((candidate) => ({ candidate, distance: leven(typed, candidate.toLowerCase()) }))
    .filter(({ candidate, distance }) => {
      const lower = candidate.toLowerCase();
      return distance <= Math.max(2, typed.length / 3) || (typed.length > 3 && lower.includes(typed));
    })
    .sort((a, b) => a.distance - b.distance);
  return best?.candidate;
}
