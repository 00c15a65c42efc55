import { memoize } from "../../core/base/memo.js";
import { languageOf } from "../../core/base/paths.js";
import { sourceOf, type TestCode } from "../../core/fix/code.js";
import { lineStart } from "../../core/fix/lines.js";
import { INFLUENCES } from "../../core/fix/steady.js";
import type { ProductionFunction } from "../../core/model/prove.js";
import { blank, withoutComments } from "../../languages/scan.js";
import { outlineOf } from "../prove/source/functions.js";
import { parserOf, sliceOf } from "../prove/source/parsed.js";
import { textIn } from "../runners/compiled.js";
import type { Bench } from "./bench.js";

/** Reads the code that a test has run, for what may change its result and yet be the same in every run here. */

/** A variable at or just inside the top level, or a function. */
const DEFINED =
  /(?<=^[ \t]{0,4}(?:try \{ )?(?:(?:export|pub|const|let|var|static) )*)[\w$]+(?=(?:: [^=\n]+)? = )|(?<=\b(?:def|func|fn|function) )\w+/gm;

/** The result gives the reason against a repair, as a clause. */
export async function ambienceOf(
  { shop: { scratch }, files: [first], writer }: Bench,
  isProduction: (file: string) => boolean,
): Promise<(code: TestCode, reached: ProductionFunction[]) => string | undefined> {
  const signs = writer.ambient.flatMap(([, sign, only]) => [sign, only?.beside ?? sign]);
  // The names that each file with a sign may define. A file is parsed only if a test uses one.
  const signed = new Map<string, string[]>();
  for (const file of scratch.files.filter((path) => languageOf(path) === first?.language)) {
    const text = textIn(scratch, file);
    if (signs.some((sign) => sign.test(text))) signed.set(file, text.match(DEFINED) ?? []);
  }
  const parse = await parserOf(signed.keys());
  const read = memoize((file) => {
    const parsed = signed.has(file) ? parse(file, textIn(scratch, file)) : undefined;
    return parsed && { ...parsed, ...outlineOf(parsed), text: withoutComments(parsed.text, parsed.language) };
  });
  // No probe shows that a test has used a module's variable, or a helper of another file. They go by their names.
  const namedIn = memoize((file) => {
    const found = read(file);
    if (!found) return [];
    const { root, functions, testLines, locate, text } = found;
    const top = functions.reduce((rest, each) => rest.replace(sliceOf(text, each), blank), text);
    const variables = root.children.flatMap((statement) => {
      const source = sliceOf(top, statement);
      const at = Math.min(...signs.map((sign) => sign.exec(source)?.index ?? Infinity));
      if (at === Infinity || testLines.some(([, last]) => locate(statement.end - 1).line === last)) return [];
      return (source.slice(lineStart(source, at)).match(DEFINED) ?? []).map((key) => ({ key, source }));
    });
    const helpers = isProduction(file) ? [] : functions;
    return [...variables, ...helpers.map((each) => ({ key: each.name, source: sliceOf(text, each) }))];
  });
  return (code, reached) => {
    const bodies = reached.flatMap(({ file, line }) => {
      const { functions = [], text = "" } = read(file) ?? {};
      const inner = functions.findLast((each) => each.line <= line && line <= each.lastLine);
      return inner ? sliceOf(text, inner) : [];
    });
    const own = withoutComments(sourceOf(code, code.span), code.test.language);
    const helpers = code.definitions.filter(({ key }) => own.includes(key)).map(({ value }) => sourceOf(code, value));
    const [said, all] = [[own], [own, ...helpers, ...bodies]].map(
      (texts) => new Set(texts.join("\n").match(/[\w$]+/g)),
    );
    // A word in lower case is more often a local variable than that of another file.
    const named = [...signed].flatMap(([file, keys]) => {
      const isRun = reached.some((each) => each.file === file);
      const isUsed = (key: string): unknown =>
        isProduction(file) ? all?.has(key) && (isRun || /[A-Z]/.test(key)) : said?.has(key);
      return keys.some(isUsed) ? namedIn(file).filter(({ key }) => isUsed(key)) : [];
    });
    const texts = [own, ...helpers, ...bodies, ...named.map(({ source }) => source)];
    const shows = (sign?: RegExp): boolean => texts.some((text) => sign?.test(text));
    const [is] =
      writer.ambient.find(([, sign, only]) => shows(sign) && shows(only?.beside ?? sign) && !shows(only?.unless)) ?? [];
    return is && INFLUENCES[is];
  };
}
