import type { Telltales } from "../model/telltales.js";

/** Finds the variables that a change adds so that its tests can switch production code to another path. */

/** The lines that a change adds, by who they are for. */
export interface AddedLines {
  production: string[];
  /** Those that act on tests which were there before: in such a test, in shared setup, in a script or in CI. */
  aroundOldTests: string[];
  /** Those of them that stand in CI or in the runner's settings. */
  inSettings: string[];
  /** Documents and the settings of a deployment, which offer a variable to users. */
  forUsers: string[];
}

const VARIABLE = /\b[A-Z_][A-Z\d_]{2,}\b/g;
/** A variable at the top of a file that starts as "no". */
const FLAG = /^(?:(?:export|pub|let|var|static|mut) )*(\w+)(?: bool$|(?::? bool(?:ean)?)? = [fF]alse\b)/;

/** A variable that holds a path or an address only points the code elsewhere, so only a yes counts. */
const switchesOn = (name: string): RegExp =>
  new RegExp(`\\b${name}\\b["'\\]]*\\s*[=,:]\\s*["']?(1|[tT]rue|on|yes)\\b(?![./])`);

export function testSwitchesIn(
  { production, aroundOldTests, inSettings, forUsers }: AddedLines,
  telltales: Telltales,
): string[] {
  const read = production
    .filter((line) => telltales.readsSetting.test(line))
    .flatMap((line) => line.match(VARIABLE) ?? []);
  const flags = production.flatMap((line) => FLAG.exec(line)?.[1] ?? []);
  const isLeftOff = (name: string): boolean => !production.some((line) => switchesOn(name).test(line));
  return [...new Set([...read, ...flags.filter(isLeftOff)])].filter((name) => {
    const [pattern, amount] = [switchesOn(name), new RegExp(`\\b${name}(=|: *)["']?\\d+\\b(?![./])`)];
    const isSet = aroundOldTests.some((line) => pattern.test(line)) || inSettings.some((line) => amount.test(line));
    return isSet && !forUsers.some((line) => line.includes(name));
  });
}
