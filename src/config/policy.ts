import type { Policy } from "../core/findings/assess.js";
import type { Config } from "./config.js";
import { mayNameDetector, RULE_IDS } from "./rule-ids.js";
import { nearest } from "./suggest.js";

/** Without a glob, no matcher is loaded. */
export async function matcherOf(globs: string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  return (await import("../repo/globs.js")).pathMatcher(globs);
}

export async function policyOf(config: Config, detectorIds?: string[]): Promise<Policy> {
  const ruleIds = [...RULE_IDS, ...config.guards.map(({ id }) => id), ...(detectorIds ?? [])];
  const overrides = await Promise.all(
    config.overrides.map(async ({ paths, rules }) => ({ matches: await matcherOf(paths), rules })),
  );
  return {
    strict: config.strict,
    levelOf(rule, file) {
      const relevant = overrides.filter(({ rules }) => Object.hasOwn(rules, rule));
      if (file === undefined) return relevant.length > 0 ? undefined : config.rules[rule];
      return (relevant.findLast(({ matches }) => matches(file)) ?? config).rules[rule];
    },
    objectTo(rule) {
      if (ruleIds.includes(rule) || mayNameDetector(rule, detectorIds)) return undefined;
      const meant = nearest(rule, ruleIds);
      return `There is no rule \`${rule}\`${meant ? `; did you mean \`${meant}\`?` : "."}`;
    },
  };
}
