const DECLARATION = /\b(?:fn|macro_rules!)\s+(\w+)|^func\s+(?:\([^)]*\)\s*)?(\w+)/gm;

export function namesCalledIn(code: string): string[] {
  return [...code.matchAll(/(?<![\p{L}\d_])([\p{L}\d_]+!?)(?=[([{]|::<| [[{])/gu)].map(([, name]) => name as string);
}

/** Tells whether code starts a process: itself, or through functions that the `helpers` texts declare. */
export function spawnFinder(spawns: RegExp, helpers: string[]): (code: string) => boolean {
  if (!helpers.some((text) => spawns.test(text))) return (code) => spawns.test(code);
  const callers = new Map<string, string[]>();
  const spawners = new Set<string>();
  for (const text of helpers) {
    const declared = [...text.matchAll(DECLARATION)];
    for (const [position, { 0: header, 1: first, 2: second, index }] of declared.entries()) {
      const name = `${first ?? second}${header.includes("!") ? "!" : ""}`;
      const body = text.slice(index + header.length, declared[position + 1]?.index);
      if (spawns.test(body)) spawners.add(name);
      for (const called of new Set(namesCalledIn(body))) {
        if (!callers.has(called)) callers.set(called, []);
        callers.get(called)?.push(name);
      }
    }
  }
  for (const name of spawners) for (const caller of callers.get(name) ?? []) spawners.add(caller);
  return (code) => spawns.test(code) || namesCalledIn(code).some((name) => spawners.has(name));
}
