import { posix } from "node:path";
import { isTable } from "../../../repo/formats/document.js";
import { append, merge, OPEN, originOf, put, ROOT, settingAt, spreadInto, type Table, UNKNOWN } from "./values.js";

/** What configuration files import from outside the repository, and the few methods they call. */

export type Callable = (...args: unknown[]) => unknown;

export function invoke(callee: unknown, args: unknown[]): unknown {
  return typeof callee === "function" ? callee(...args) : UNKNOWN;
}

/** A configuration may be a function of an environment that we do not know. */
export function unwrapConfig(config: unknown): unknown {
  return typeof config === "function" ? config(UNKNOWN) : config;
}

function onStrings(compute: (...args: string[]) => unknown): Callable {
  return (...args) => (args.every((arg) => typeof arg === "string") ? compute(...(args as string[])) : UNKNOWN);
}

function open(members: Table): Table {
  return { ...members, [OPEN]: UNKNOWN };
}

function regExp(pattern = "", flags = ""): unknown {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return UNKNOWN;
  }
}

const identity: Callable = (value) => value;
const shallowMerge: Callable = (...tables) => tables.map(unwrapConfig).reduce<Table>(spreadInto, {});
const deepMerge: Callable = (...tables) => tables.map(unwrapConfig).reduce((merged, table) => merge(merged, table), {});

/** `import.meta.url` is kept as a path. */
const url = onStrings((path = "", base = "/") => {
  const pathname = posix.resolve(base.endsWith("/") ? base : posix.dirname(base), path);
  return open({ pathname, href: pathname });
});

export const VITEST_INCLUDE = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"];
const VITEST_EXCLUDE = ["**/node_modules/**", "**/.git/**"];

/** Made anew for each import, since a file may push to these lists. */
const vitest = (): Table =>
  open({
    defineConfig: identity,
    defineProject: identity,
    defineWorkspace: identity,
    mergeConfig: (base: unknown, override: unknown) => deepMerge(base, override),
    defaultInclude: [...VITEST_INCLUDE],
    defaultExclude: [...VITEST_EXCLUDE],
    configDefaults: open({
      include: [...VITEST_INCLUDE],
      exclude: [...VITEST_EXCLUDE],
      coverage: open({ exclude: [] }),
    }),
    // Empty in vitest 4; in 3 it names only tests, build output and configuration.
    coverageConfigDefaults: open({ exclude: [] }),
  });

export const JEST_TEST_MATCH = ["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"];

/** ts-jest's presets set only how files are transformed. */
const transformPreset: Callable = () => ({ transform: UNKNOWN });

export function externalModule(specifier: string, directory: string): unknown {
  const name = specifier.replace(/^node:/, "");
  if (/^vite(st)?(\/config)?$/.test(name)) return vitest();
  if (/^(path(\/posix)?|pathe)$/.test(name)) {
    const path = open({
      join: onStrings(posix.join),
      resolve: onStrings((...parts) => posix.resolve(ROOT, directory, ...parts)),
      dirname: onStrings((of = "") => posix.dirname(of)),
      basename: onStrings((of = "") => posix.basename(of)),
      sep: "/",
    });
    return { ...path, posix: path };
  }
  switch (name) {
    case "url":
      return open({ URL: url, fileURLToPath: (of: unknown) => (isTable(of) ? settingAt(of, "pathname") : of) });
    case "@playwright/test":
    case "playwright/test":
      return open({ defineConfig: shallowMerge });
    case "cypress":
    case "jest":
      return open({ defineConfig: identity, mergeConfig: deepMerge });
    case "next/jest":
    case "next/jest.js":
      return () => identity;
    case "jest-config":
      return open({
        defaults: open({
          testMatch: [...JEST_TEST_MATCH],
          testPathIgnorePatterns: ["/node_modules/"],
          coveragePathIgnorePatterns: ["/node_modules/"],
        }),
      });
    case "ts-jest":
      return open({
        createDefaultPreset: transformPreset,
        createDefaultEsmPreset: transformPreset,
        createJsWithTsPreset: transformPreset,
      });
    case "deepmerge":
      return deepMerge;
    case "astro/config":
    case "@nuxt/test-utils/config":
    case "@cloudflare/vitest-pool-workers/config":
      return open({ getViteConfig: identity, defineVitestConfig: identity, defineWorkersConfig: identity });
    default:
      return UNKNOWN;
  }
}

export function globalsOf(file: string): Table {
  const filename = posix.join(ROOT, file);
  const dirname = posix.dirname(filename);
  return {
    undefined: undefined,
    __dirname: dirname,
    __filename: filename,
    "import.meta": open({ url: filename, dirname, filename }),
    process: open({ cwd: () => dirname }),
    URL: url,
    RegExp: onStrings(regExp),
    Boolean: (value: unknown) => (value === UNKNOWN ? UNKNOWN : Boolean(value)),
    Object: open({
      freeze: identity,
      assign: (target: unknown, ...rest: unknown[]) =>
        isTable(target) ? rest.reduce<Table>(spreadInto, target) : UNKNOWN,
      keys: (table: unknown) => (isTable(table) && !(OPEN in table) ? Object.keys(table) : UNKNOWN),
    }),
  };
}

function filter(list: unknown[], test: unknown): unknown[] {
  const kept: unknown[] = [];
  for (const [index, item] of list.entries()) {
    const verdict = invoke(test, [item]);
    if (verdict) put(kept, kept.length, verdict === UNKNOWN ? UNKNOWN : item, originOf(list, index));
  }
  return kept;
}

const MAX_JOINED = 500;

function listMethod(list: unknown[], key: string): unknown {
  const mapped = (convert: unknown): unknown[] =>
    list.map((item) => (item === UNKNOWN ? item : invoke(convert, [item])));
  const joined = (items: unknown[]): unknown[] =>
    items.reduce<unknown[]>((all, item) => append(all, Array.isArray(item) ? item : [item]), []);
  switch (key) {
    case "concat":
      return (...items: unknown[]) => joined([list, ...items]);
    case "push":
    case "unshift":
      return (...items: unknown[]) => append(list, items).length;
    case "map":
    case "forEach":
      return mapped;
    case "flatMap":
      return (convert: unknown) => joined(mapped(convert));
    case "flat":
      return () => joined(list);
    case "filter":
      return (test: unknown) => filter(list, test);
    case "join":
      if (list.length > MAX_JOINED) return UNKNOWN;
      return (separator: unknown = ",") => onStrings((by, ...parts) => parts.join(by))(separator, ...list);
    default:
      return /^\d+$/.test(key) && !list.includes(UNKNOWN) ? list[Number(key)] : UNKNOWN;
  }
}

export function memberOf(object: unknown, key: unknown): unknown {
  if (typeof key !== "string" && typeof key !== "number") return UNKNOWN;
  if (Array.isArray(object)) return listMethod(object, String(key));
  if (object instanceof RegExp) return key === "source" ? object.source : UNKNOWN;
  if (typeof object === "function" && key === "default") return object;
  return typeof object === "string" ? UNKNOWN : settingAt(object, key);
}
