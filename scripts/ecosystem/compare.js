// Pairs the findings of two reports, and words what differs.

/** The message without the parts that quote code or count, so that findings with one cause read the same. */
function reasonOf({ message }) {
  return message.replace(/`[^`]*`/g, "`…`").replace(/\d[\d,.]*/g, "N");
}

const placeOf = ({ file, line, test }) => (test ? `${file}:${test.line}:${test.name}` : `${file}:${line}`);
const labelOf = ({ severity, rule }) => `${severity} ${rule}`;

/** Removes from `pool`, and returns, one finding with this key. */
function take(pool, key) {
  return pool.get(key)?.shift();
}

function poolOf(findings, keyOf) {
  const pool = new Map();
  for (const finding of findings) pool.set(keyOf(finding), [...(pool.get(keyOf(finding)) ?? []), finding]);
  return pool;
}

/** A finding that stays with its rule and severity does not differ, however it is worded. */
export function differences({ name, base, head }) {
  const exactKey = (finding) => `${placeOf(finding)} ${labelOf(finding)}`;
  const exact = poolOf(base?.findings ?? [], exactKey);
  const fresh = head.findings.filter((finding) => !take(exact, exactKey(finding)));
  const nearby = poolOf([...exact.values()].flat(), placeOf);
  const pairs = fresh.map((after) => ({ before: take(nearby, placeOf(after)), after }));
  return [...pairs, ...[...nearby.values()].flat().map((before) => ({ before }))].map(({ before, after }) => ({
    checkout: name,
    finding: after ?? before,
    change: `${before ? labelOf(before) : "nothing"} -> ${after ? labelOf(after) : "nothing"}`,
    isError: [before, after].some((finding) => finding?.severity === "error"),
  }));
}

function totalsOf({ examined, findings, unknown }) {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  return { tests: examined.tests, errors, warnings: findings.length - errors, unknown: unknown.length };
}

function summaryOf({ name, base, head }) {
  if (base?.failure || head.failure) return `${name}: FAILED: ${head.failure ?? base.failure}`;
  const before = totalsOf(base ?? head);
  const figures = Object.entries(totalsOf(head)).map(
    ([what, now]) => `${before[what] === now ? "" : `${before[what]} -> `}${now} ${what}`,
  );
  return `${name}: ${figures.join(", ")}`;
}

/** One from each checkout in turn, so that a large one does not fill the list. */
function spread(members) {
  const seen = new Map();
  const turns = members.map((member) => {
    seen.set(member.checkout, (seen.get(member.checkout) ?? 0) + 1);
    return { member, turn: seen.get(member.checkout) };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ member }) => member);
}

export function render(results, changed, shown) {
  const groups = [...poolOf(changed, ({ change, finding }) => `${change}: ${reasonOf(finding)}`)];
  const sections = groups
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([heading, members]) => {
      const places = spread(members)
        .slice(0, shown)
        .map(({ checkout, finding }) => `  ${checkout}/${finding.file}:${finding.line} ${finding.test?.name ?? ""}`);
      return [`${members.length} x ${heading}`, ...places].join("\n");
    });
  const closing = `${changed.length} findings differ in ${results.length} checkouts.`;
  return `${[results.map(summaryOf).join("\n"), ...sections, closing].join("\n\n")}\n`;
}
