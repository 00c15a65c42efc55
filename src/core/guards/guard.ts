import { locator } from "../base/lines.js";
import type { ContextDetector, Detection } from "../model/detector.js";
import type { Guard } from "../model/guard.js";
import { layerOf, listLayers, mayImport } from "./layers.js";

export interface Imported {
  /** As it is shown, and then any other name that it goes by. */
  names: [string, ...string[]];
  at: number;
}

/** What a guard needs from the languages. */
export interface GuardReaders {
  /** Undefined for a file whose imports cannot be read. */
  importsOf(path: string, text: string): Imported[] | undefined;
  /** The text with its comments and strings blanked. */
  codeOf(path: string, text: string): string;
}

/** The file or folder of the repository that an import in the file `from` leads to, if it leads to one. */
export type PlaceOf = (name: string, from: string) => string | undefined;

interface Breach {
  at: number;
  key: string;
  /** A sentence. */
  what: string;
}

const LONGEST_QUOTE = 80;

/** A name stands for itself and all below it, and `*` for any text. */
function importMatcher(patterns: string[]): (imported: Imported) => boolean {
  const expressions = patterns.map((pattern) => {
    const literal = pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*");
    return new RegExp(`^${literal}($|[/.]|::)`);
  });
  return ({ names }) => names.some((name) => expressions.some((expression) => expression.test(name)));
}

/** `covers` says whether a path is among the guard's files and not allowed. */
export function guardDetector(
  guard: Guard,
  covers: (path: string) => boolean,
  readers: GuardReaders,
  placeOf?: PlaceOf,
): ContextDetector {
  const { id, severity = "error", message, forbid = [], forbidImports = [], allowImports = [] } = guard;
  const { fix = `Remove it. The guard \`${id}\` is in crucible.json.` } = guard;
  const expressions = forbid.map((pattern) => new RegExp(pattern, "gm"));
  const [isForbidden, isAllowed] = [importMatcher(forbidImports), importMatcher(allowImports)];
  const layers = listLayers(guard.layers);

  function againstLayers(path: string, imports: Imported[]): Breach[] {
    const own = layerOf(layers, path);
    if (!own) return [{ at: 0, key: "layers", what: `\`${path}\` is in none of the guard's layers.` }];
    return imports.flatMap(({ names: [key], at }) => {
      const place = placeOf?.(key, path);
      const other = place === undefined ? undefined : layerOf(layers, place);
      if (!other || mayImport(own, other)) return [];
      return {
        at,
        key,
        what: `\`${key}\` may not be imported here, because \`${other.path}\` is not below \`${own.path}\`.`,
      };
    });
  }

  /** Undefined when there is nothing that it can look for in this file. */
  function scan(path: string, text: string | undefined): Detection[] | undefined {
    if (text === undefined) return undefined;
    const imports = forbidImports.length + layers.length > 0 ? readers.importsOf(path, text) : undefined;
    if (!imports && expressions.length === 0) return undefined;
    const searched = guard.in === "code" ? readers.codeOf(path, text) : text;
    const judged = imports?.filter((imported) => !isAllowed(imported));
    const breach = (at: number, key: string, verb: string): Breach => ({
      at,
      key,
      what: `\`${key}\` may not be ${verb} here.`,
    });
    const breaches = [
      ...(judged ?? []).filter(isForbidden).map(({ names, at }) => breach(at, names[0], "imported")),
      ...(judged && layers.length > 0
        ? againstLayers(
            path,
            judged.filter((each) => !isForbidden(each)),
          )
        : []),
      ...expressions
        .flatMap((expression) => [...searched.matchAll(expression)])
        .map(({ 0: found, index }) => breach(index, found.slice(0, LONGEST_QUOTE), "written")),
    ];
    const locate = locator(path, text);
    return breaches.map(({ at, key, what }) => ({ location: locate(at), key, message: `${what} ${message}`, fix }));
  }

  return {
    id,
    severity,
    summary: message,
    examines: "files",
    detect({ sources }) {
      const scanned = sources.paths
        .filter(covers)
        .map((path) => scan(path, sources.read(path)))
        .filter((detections) => detections !== undefined);
      return { examined: scanned.length, detections: scanned.flat() };
    },
  };
}
