import { lookUp } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { addTo } from "../../../core/base/order.js";
import { attributesBefore, MENTIONS_TEST, named } from "../scan/attributes.js";
import { type MacroRules, readRules } from "../scan/macro-rules.js";
import { inside, mask, slice } from "../scan/mask.js";
import { fileOf, idOf, moduleAt } from "../scan/outline.js";
import { type Crates, type Link, stepsOf } from "./crates.js";

export interface Macro {
  name: string;
  module: string;
  at: number;
  /** It is test code, whose checks belong to the test that uses it. */
  support: boolean;
  declaresTests: boolean;
  /** Its rules hold an assertion. */
  asserts: boolean;
  /** The package offers it to its users, so even one that checks may be what a test is about. */
  offered: boolean;
  /** Where its module ends. */
  until: number;
  /** It can be used outside its module. */
  exported: boolean;
  rules: () => MacroRules;
}

const MACRO = /\bmacro_rules!\s*(?:r#)?(\w+)\s*[({[]/g;
/** A function or constant that does not start its line, as those of an `impl` do not. */
const MEMBER =
  /^(?:[ \t]+|(?:pub )?(?:impl|trait)\b.*?)(?:pub(?:\([^)]*\))? +)?(?:(?:const|async|unsafe) +)*(?:fn|const) +(?:r#)?(\w+)/gm;
/** What mockall writes a `Mock…` type for. */
const MOCKED =
  /(?:\bautomock\b[^{;]{0,400}?\b(?:trait|impl(?:<[^>]*>)?(?:[^{;]{0,100}\bfor)?)|\bmock!\s*[({]\s*(?:(?:#\[|\/\/).*\s+)*(?:pub(?:\([^)]*\))?)?)\s*(\w+)/g;
const PROCEDURAL = /(?:\bproc_macro_derive\(\s*|#\[proc_macro_attribute\][^{]{0,400}?\bfn\s+)(\w+)/g;
/** A trait that is implemented for every type within some bounds, or for a type of the standard library. */
const EXTENSION =
  /\bimpl\b[^{;]{0,200}?\b([A-Z]\w*)(?:<[^{;]{0,100}>)?\s+for\s+(?:&(?:'\w+ )?(?:mut )?)?(?:[[($]|(?:std::\w+::)?(?:[A-Z]\d?|[iuf](?:\d+|size)|str|char|bool|String|Vec|Option|Result|Range\w*|Path|PathBuf|OsStr|Duration|HashMap)\b)/g;
/** The types of the prelude whose methods the library tables take for granted. */
const PRELUDE_TYPE = /^(Vec|String|Box)$/;
const OWN_PRELUDE_TYPE = /\bstruct\s+(Vec|String|Box)\b/g;
const TRAIT = /\btrait\s+(\w+)[^{;]{0,400}\{/g;
const TEST_NAME = /\b(fn\s+)?(test_\w*)/g;
const MAX_CANDIDATES = 6;

function sharedLength(left: string, right: string): number {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

export type Definitions = ReturnType<typeof findDefinitions>;

/** Where macros and methods are defined, found from text alone. */
export function findDefinitions(crates: Crates) {
  const moduleOf = (file: string, offset: number): string => idOf(file, moduleAt(crates.outlineOf(file), offset));

  /** Only files that hold the word are searched. */
  function indexOf(word: string, pattern: RegExp): () => Map<string, { file: string; at: number }[]> {
    const scan = crates.scans(`"${word}"`, (file) => {
      const text = crates.textOf(file);
      const matches = text.includes(word) ? [...text.matchAll(pattern)] : [];
      return matches.map((found) => [found[1] as string, found.index + found[0].length] as const);
    });
    return lazy(() => {
      const index = new Map<string, { file: string; at: number }[]>();
      for (const [file, found] of scan()) for (const [name, at] of found) addTo(index, name, { file, at });
      return index;
    });
  }
  const macroIndex = indexOf("macro_rules!", MACRO);
  const memberIndex = indexOf(" ", MEMBER);
  const mockIndex = indexOf("mock", MOCKED);
  const extendingIndex = indexOf(" for ", EXTENSION);
  const traitIndex = indexOf("trait ", TRAIT);

  const filesIn =
    (index: typeof macroIndex) =>
    (name: string): string[] =>
      (index().get(name) ?? []).map(({ file }) => file);
  const macroFiles = lookUp(crates.snapshot, "rust macro", filesIn(macroIndex));
  const mockFiles = lookUp(crates.snapshot, "rust mock", filesIn(mockIndex));

  const hidingIndex = indexOf("struct ", OWN_PRELUDE_TYPE);
  const hidingModules = lookUp(crates.snapshot, "rust prelude type", (name) =>
    (hidingIndex().get(name) ?? []).map(({ file, at }) => moduleOf(file, at)),
  );

  /** The module that defines a type with a name of the prelude, which a glob may bring in. */
  function hidingPrelude(name: string, from: string): string | undefined {
    const modules = PRELUDE_TYPE.test(name) ? hidingModules(name) : [];
    return modules.find((module) => visible([fileOf(module)], from).length > 0);
  }

  const proceduralFiles = lookUp(crates.snapshot, "rust procedural macro", filesIn(indexOf("proc_macro_", PROCEDURAL)));

  /** For each method that the repository adds to types which are not its own: the traits that have it. */
  const extensionIndex = lazy(() => {
    const extending = extendingIndex();
    const index = new Map<string, { trait: string; file: string }[]>();
    for (const [trait, places] of traitIndex()) {
      for (const { file, at } of extending.has(trait) ? places : []) {
        if (crates.role(moduleOf(file, at)) === "support") continue;
        const { code } = mask(crates.textOf(file));
        if (code[at - 1] !== "{") continue;
        for (const [, name] of slice(code, inside(code, at - 1)).matchAll(/\bfn\s+(\w+)/g))
          addTo(index, name as string, { trait, file });
      }
    }
    return index;
  });
  const extensionsOf = lookUp(crates.snapshot, "rust extension", (name) => extensionIndex().get(name) ?? []);

  /** A trait's methods can be called only where it is imported, by name or through a glob. */
  function isExtension(name: string, from: string): boolean {
    const inScope = (trait: string): boolean => new RegExp(`\\b${trait}\\b|::\\*`).test(crates.textOf(from));
    return extensionsOf(name).some(({ trait, file }) => visible([file], from).length > 0 && inScope(trait));
  }

  function isMockall(type: string, from: string): boolean {
    const files = mockFiles(type.slice("Mock".length));

    return visible(files, from).length > 0 && !new RegExp(`\\bstruct\\s+${type}\\b`).test(crates.textOf(from));
  }

  /** Whether the file is part of a library outside test builds too. */
  function isShipped(file: string): boolean {
    const forTests = (link: Link): boolean =>
      stepsOf(link).some(({ item }) => item.attributes.some(({ testOnly }) => testOnly));
    return crates.linksOf(file).some((link) => link.target.kind === "lib" && !forTests(link));
  }

  const macrosIn = memoize((file): Macro[] => {
    const source = mask(crates.textOf(file));
    return [...source.code.matchAll(MACRO)].map((found) => {
      const name = found[1] as string;
      const body = inside(source.code, found.index + found[0].length - 1);
      const outline = crates.outlineOf(file);
      const item = moduleAt(outline, found.index);
      const module = idOf(file, item);
      const attributes = attributesBefore(source, found.index);
      const around = item ? [item] : [outline, ...crates.linksOf(file).flatMap(({ via }) => via?.item ?? [])];
      const exported =
        named(attributes, "macro_export") !== undefined ||
        around.some((one) => named(one.attributes, "macro_use") || ("form" in one && one.form === "include")) ||
        new RegExp(`\\buse\\s[^;]*\\b${name}\\b`).test(source.code);
      const code = slice(source.code, body);
      const declaresTests = MENTIONS_TEST.test(code);
      const testOnly = attributes.some((one) => one.testOnly);
      const support =
        declaresTests ||
        crates.role(module) === "support" ||
        testOnly ||
        (/assert|check|test|expect|verify/.test(name) && /\b(assert\w*|panic)!/.test(code));
      const offered = named(attributes, "macro_export") !== undefined && !testOnly && !item && isShipped(file);
      const until = item?.body.end ?? source.code.length;
      const rules = lazy(() => readRules(source, body));
      const asserts = /\bassert\w*!/.test(code);
      return { name, module, at: found.index, until, exported, support, declaresTests, asserts, offered, rules };
    });
  });

  /** The files of the same package and of its path dependencies, nearest first. */
  function visible(files: string[], from: string): string[] {
    const owners = new Set([crates.ownerOf(from)]);
    for (const crate of crates.cratesOf(from).values()) if ("module" in crate) owners.add(crates.ownerOf(crate.module));
    const nearness = (file: string): number => sharedLength(file, from);
    return [...new Set(files)]
      .filter((file) => owners.has(crates.ownerOf(file)))
      .sort((a, b) => nearness(b) - nearness(a));
  }

  const macroElsewhere = memoize((key): Macro | undefined => {
    const [name = "", from = ""] = key.split("\0");
    const roots = new Set(crates.linksOf(from).map(({ target }) => target));
    const candidates = visible(macroFiles(name), from).filter((file) =>
      crates.linksOf(file).some(({ target }) => target.kind === "lib" || roots.size === 0 || roots.has(target)),
    );
    const above = new Set(
      crates
        .linksOf(from)
        .flatMap(stepsOf)
        .map(({ file }) => file),
    );
    const inSight = ({ exported, module }: Macro): boolean => exported || roots.size === 0 || above.has(module);
    return candidates.flatMap(macrosIn).find((macro) => macro.name === name && inSight(macro));
  });

  /** The repository's own macro of that name. In one file, a later definition hides an earlier one. */
  function macro(name: string, from: string, offset = crates.textOf(from).length): Macro | undefined {
    const files = macroFiles(name);
    if (files.length === 0) return undefined;
    const own = files.includes(from) ? macrosIn(from).filter((one) => one.name === name) : [];
    return own.findLast(({ at, until }) => at < offset && offset <= until) ?? macroElsewhere(`${name}\0${from}`);
  }

  const testMacros = lookUp(crates.snapshot, "rust test macros", () => {
    const files = new Set([...macroIndex().values()].flat().map(({ file }) => file));
    const macros = [...files].filter((file) => MENTIONS_TEST.test(crates.textOf(file))).flatMap(macrosIn);
    return macros.filter(({ declaresTests }) => declaresTests).map(({ name }) => name);
  });

  /** Matches a use of a macro that declares tests. */
  const testMacroUse = lazy(() => {
    const names = testMacros("");
    return names.length > 0 ? new RegExp(`\\b(${names.join("|")})!`) : undefined;
  });

  const methodsFrom = lookUp(crates.snapshot, "rust method", (name, from): string[] => {
    const places = memberIndex().get(name) ?? [];
    const files = visible(
      places.map(({ file }) => file),
      from,
    ).slice(0, MAX_CANDIDATES);
    return [
      ...new Set(
        files.flatMap((file) => places.flatMap((place) => (place.file === file ? moduleOf(file, place.at) : []))),
      ),
    ];
  });

  /** The names that start with `test_` and that a file uses, and those that it declares more than once. */
  const testNamesIn = memoize((file) => {
    const names = { used: new Set<string>(), declared: new Set<string>(), twice: new Set<string>() };
    const text = crates.textOf(file);
    for (const [, declares, name = ""] of text.includes("test_") ? mask(text).code.matchAll(TEST_NAME) : []) {
      (!declares ? names.used : names.declared.has(name) ? names.twice : names.declared).add(name);
    }
    return names;
  });
  const testNameUses = crates.scans("test names", (file) => [...testNamesIn(file).used]);
  const usedTestNames = lazy(() => new Set(testNameUses().flatMap(([, names]) => names)));

  const isUsed = lookUp(crates.snapshot, "rust used", (name) => usedTestNames().has(name));

  function isMentioned(name: string, file: string): boolean {
    const { used, twice } = testNamesIn(file);
    return used.has(name) || twice.has(name) || isUsed(name);
  }

  return {
    macro,
    hidingPrelude,
    isMentioned,
    isMockall,
    isExtension,
    /** The file that defines a derive or attribute macro of that name. */
    proceduralMacro: (name: string): string | undefined => proceduralFiles(name)[0],
    testMacroUse,
    /** What is known of a file's macros holds on to its text. */
    forget: macrosIn.forget,
    findMethod: (name: string, from: string): string[] => methodsFrom(name, fileOf(from)),
  };
}
