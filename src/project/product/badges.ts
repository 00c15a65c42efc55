import { isForeign, isTestPath, mayBeProduction } from "../../core/base/file-kinds.js";
import { locator } from "../../core/base/lines.js";
import { directoryOf, joinPath, languageOf } from "../../core/base/paths.js";
import type { Badge, ProductFacts } from "../../core/model/product.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { blank } from "../../languages/scan.js";
import type { ConfigFiles } from "../../repo/config-files.js";

const README = /^readme([._-][\w-]+)?(\.(md|markdown|mdx|rst|adoc|txt))?$/i;
const STATIC_BADGE =
  /\b(?:shields\.io\/(?:badge\/|static\/v1\?)|badgen\.net\/(?:badge|static)\/)(?:[^\s"'<>()[\]]|\([^\s()]*\))+/gi;
const NOT_SHOWN = /<!--[\s\S]*?(?:-->|(?![\s\S]))|^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1|(?![\s\S]))|`[^`\n]+`/gm;

export function readBadges(configs: ConfigFiles, reported: (path: string) => boolean): Badge[] {
  const { snapshot } = configs;
  return configs
    .named(README)
    .filter(reported)
    .flatMap((file) => {
      const isMain = /^(\.github|docs)?$/.test(directoryOf(file));
      if (!isMain && !mayBeProduction(snapshot, joinPath(directoryOf(file), "index.js"))) return [];
      if (!configs.mentions(file, /shields\.io|badgen\.net/i)) return [];
      const text = (snapshot.read(file) ?? "").replace(NOT_SHOWN, blank);
      const at = locator(file, text);
      return [...text.matchAll(STATIC_BADGE)].flatMap((match) => {
        const claim = claimOf(wordsOf(match[0]));
        // A package's coverage is not the figure of the whole.
        if (!claim || (!isMain && claim.claims === "coverage")) return [];
        configs.count(file);
        return [{ ...claim, location: at(match.index) }];
      });
    });
}

/** A badge's label and message. */
function wordsOf(address: string): string {
  const [path = "", query] = address.replaceAll("&amp;", "&").split("?");
  const parameters = new URLSearchParams(query);
  const decode = (part = ""): string =>
    new URLSearchParams(`v=${part.replace(/[+&]/g, encodeURIComponent)}`).get("v") as string;
  const [host = "", , ...segments] = path.replace(/\.(svg|png)$/, "").split("/");
  if (/^badgen/i.test(host)) return `${decode(segments[0])} ${decode(segments[1])}`;
  if (segments[0] === "dynamic") return "";
  const parts = segments
    .join("/")
    .split(/(?<!-)-(?!-)/)
    .slice(0, -1)
    .map((part) => decode(part).replaceAll("_", " "));
  return `${parameters.get("label") ?? parts.at(-2) ?? ""} ${parameters.get("message") ?? parts.at(-1) ?? ""}`.trim();
}

function claimOf(text: string): Omit<Badge, "location"> | undefined {
  if (/\b(coverage|codecov|cov)\b|覆盖率/i.test(text)) {
    const percent = /(\d+(?:[.,]\d+)?)\+?\s*%/.exec(text)?.[1];
    const isOtherMeasure = /\b(types?|docs?|docstrings?|api|mutation|branch(es)?|target|goal|min(imum)?)\b/i.test(text);
    if (percent)
      return isOtherMeasure ? undefined : { claims: "coverage", figure: Number(percent.replace(",", ".")), text };
  }
  const isAboutTests = /\b(tests?|specs)\b|测试/i.test(text) || /\b(pytest|jest|vitest)\b.*\bpass/i.test(text);
  const count = /(?<![\w.,])(\d{1,3}(?:[,. ]\d{3})+|\d+(?:\.\d(?=k))?)(k?)(?![\w.,]|\s*%)/i.exec(text);
  const onlyNamesTests = /^[^\d]*\b(with|on|python|node|go|rust|jest|vitest|pytest|mocha|junit)\W*[\d.+]+$/i.test(text);
  if (!isAboutTests || !count || onlyNamesTests || /assertions|conformance|compat/i.test(text)) return undefined;
  const digits = count[1] as string;
  return { claims: "tests", figure: count[2] ? Number(digits) * 1000 : Number(digits.replace(/\D/g, "")), text };
}

const DOCTEST: [RegExp, RegExp][] = [
  [/\.rs$/, /^[ \t]*\/\/[/!][ \t]*```.*\n[\s\S]*?^[ \t]*\/\/[/!][ \t]*```/gm],
  [/\.(py|rst|md|txt)$/, /(?<!>>>.*\n)^[ \t]*>>> /gm],
];
const OTHER_LANGUAGE = /\.(java|kt|scala|cs|rb|php|swift|dart|exs?|c|cc|cpp|sh|bats|feature|sol|lua|zig|ps1|txtar)$/;

/** What a runner may count and we do not. */
export function countUnreadTests(snapshot: Snapshot): Pick<ProductFacts, "doctests" | "foreignTestFiles"> {
  const own = snapshot.paths.filter((path) => !isForeign(path));
  let doctests = 0;
  for (const path of own) {
    const example = DOCTEST.find(([extension]) => extension.test(path))?.[1];
    const text = example ? (snapshot.read(path) ?? "") : "";
    if (example && (languageOf(path) === "rust" || text.includes(">>>"))) doctests += text.match(example)?.length ?? 0;
  }
  return { doctests, foreignTestFiles: own.filter((path) => OTHER_LANGUAGE.test(path) && isTestPath(path)).length };
}
