import { memoize } from "../../core/base/memo.js";
import { languageOf } from "../../core/base/paths.js";
import { sourceOf, type TestCode } from "../../core/fix/code.js";
import { INFLUENCES } from "../../core/fix/steady.js";
import type { ProductionFunction } from "../../core/model/prove.js";
import type { Span } from "../../core/model/tree.js";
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
  const signs = writer.ambient.flatMap(({ all }) => all);
  const named = files.flatMap((file) => {
    const text = textIn(scratch, file);
    const found = signs.some((sign) => sign.test(text)) && read(file);
    if (!found) return [];
    const outside = (span: Span): string =>
      found.functions.reduce(
        (rest, inner) =>
          span.start <= inner.start && inner.end <= span.end ? rest.replace(sliceOf(found.text, inner), blank) : rest,
        sliceOf(found.text, span),
      );
    const statements = found.root.children.filter(({ end }) =>
      found.testLines.every(([, last]) => found.locate(end - 1).line !== last),
    );
    return [
      ...statements.map(outside).flatMap((source) => (source.match(ASSIGNED) ?? []).map((key) => ({ key, source }))),
      ...(isProduction(file)
        ? []
        : found.functions.map((each) => ({ key: each.name, source: sliceOf(found.text, each) }))),
    ];
  });
  return (code, reached) => {
    const bodies = reached.flatMap(({ file, line }) => {
      const { functions = [], text = "" } = read(file) ?? {};
      const inner = functions.findLast((each) => each.line <= line && line <= each.lastLine);
      return inner ? sliceOf(text, inner) : [];
    });
    const own = withoutComments(sourceOf(code, code.span), code.test.language);
    const helpers = code.definitions.filter(({ key }) => own.includes(key)).map(({ value }) => sourceOf(code, value));
    const words = new Set([own, ...helpers, ...bodies].join("\n").match(/(?<![\w$])[\w$]+/g));
    const texts = [own, ...helpers, ...bodies, ...named.flatMap(({ key, source }) => (words.has(key) ? source : []))];
    const shows = (sign: RegExp): boolean => texts.some((text) => sign.test(text));
    const found = writer.ambient.find(({ all, unless }) => all.every(shows) && !(unless && shows(unless)));
    return found && INFLUENCES[found.is];
  };
}
