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

const ASSIGNED = /(?<=(?:^|[{;]|\b(?:const|let|var|static) )\s*)[\w$]+(?=(?:: [^=\n]+)? = )/gm;

/** The result gives the reason against a repair, as a clause. */
export async function ambienceOf(
  { shop: { scratch }, files: [first], writer }: Bench,
  isProduction: (file: string) => boolean,
): Promise<(code: TestCode, reached: ProductionFunction[]) => string | undefined> {
  const files = scratch.files.filter((file) => languageOf(file) === first?.language);
  const parse = await parserOf(files);
  const read = memoize((file) => {
    const parsed = parse(file, textIn(scratch, file));
    return parsed && { ...parsed, ...outlineOf(parsed), text: withoutComments(parsed.text, parsed.language) };
  });
  // No probe shows that a test has used a module's variable, or a helper of another file. They go by their names.
  const signs = writer.ambient.flatMap(([, sign, only]) => [sign, only?.beside ?? sign]);
  const named = files.flatMap((file) => {
    const text = textIn(scratch, file);
    const found = signs.some((sign) => sign.test(text)) && read(file);
    if (!found) return [];
    const { root, functions, testLines, locate } = found;
    const top = functions.reduce((rest, each) => rest.replace(sliceOf(found.text, each), blank), found.text);
    const variables = root.children.flatMap((statement) => {
      const source = sliceOf(top, statement);
      const at = Math.min(...signs.map((sign) => sign.exec(source)?.index ?? Infinity));
      if (at === Infinity || testLines.some(([, last]) => locate(statement.end - 1).line === last)) return [];
      return (source.slice(lineStart(source, at)).match(ASSIGNED) ?? []).map((key) => ({ key, source, file }));
    });
    const helpers = functions.map((each) => ({ key: each.name, source: sliceOf(found.text, each), file: "" }));
    return isProduction(file) ? variables : [...variables, ...helpers];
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
    const isUsed = ({ key, file }: (typeof named)[number]): boolean | undefined =>
      file === "" ? said?.has(key) : all?.has(key) && (/[A-Z]/.test(key) || reached.some((each) => each.file === file));
    const texts = [own, ...helpers, ...bodies, ...named.filter(isUsed).map(({ source }) => source)];
    const shows = (sign?: RegExp): boolean => texts.some((text) => sign?.test(text));
    const [is] =
      writer.ambient.find(([, sign, only]) => shows(sign) && shows(only?.beside ?? sign) && !shows(only?.unless)) ?? [];
    return is && INFLUENCES[is];
  };
}
