import { TOO_DEEP, withinLimits } from "../../../core/base/errors.js";
import { emptyModule, importOf } from "../../../core/model/build.js";
import { search } from "../../shared/prose.js";
import type { Cut } from "../../tree-sitter/excerpt.js";
import type { Crates } from "../resolve/crates.js";
import type { Definitions } from "../resolve/definitions.js";
import { closing, mask, nestsTooDeeply } from "../scan/mask.js";
import { idOf, moduleAt } from "../scan/outline.js";
import { parse } from "../syntax/parse.js";
import { lowerItems, moduleOf } from "./items.js";
import type { Scope, Unit } from "./scope.js";

/** How much text macros may make us read again or write out: so much in any file, and more for each of its characters. */
const MACRO_WORK = 1_000_000;
const MACRO_WORK_PER_CHARACTER = 20;
const FUNCTION = /\bfn\s+[\w#]+/g;
const SIGNATURE_PART = /[([{;]/g;

/** What lies inside the braces of production functions. The audit needs only their signatures. */
function productionBodies(crates: Crates, file: string, code: string): Cut[] {
  if (crates.role(file) === "support") return [];
  const outline = crates.outlineOf(file);
  const bodies: Cut[] = [];
  for (let found = search(FUNCTION, code, 0); found; ) {
    const item = moduleAt(outline, found.index);
    if (item && crates.role(idOf(file, item)) === "support") {
      found = search(FUNCTION, code, item.body.end);
      continue;
    }
    let part = search(SIGNATURE_PART, code, found.index);
    while (part?.[0] === "(" || part?.[0] === "[") part = search(SIGNATURE_PART, code, closing(code, part.index));
    if (!part) break;
    const end = part[0] === "{" ? closing(code, part.index) : part.index;
    if (end === code.length) break;
    if (end > part.index) bodies.push({ start: part.index + 1, end, standIn: "" });
    found = search(FUNCTION, code, end);
  }
  return bodies;
}

/** Parses and lowers a file into its modules and tests. */
export function lowerFile(
  crates: Crates,
  definitions: Definitions,
  file: string,
  text: string | { unreadable: string },
): Unit {
  const unit: Unit = {
    file,
    crates,
    definitions,
    modules: new Map(),
    tests: [],
    deferred: new Set(),
    macroWorkLeft: MACRO_WORK + (typeof text === "string" ? text.length * MACRO_WORK_PER_CHARACTER : 0),
  };
  const unreadable = (why: string): Unit => ({
    ...unit,
    modules: new Map([[file, emptyModule(file, file, why)]]),
    tests: [],
  });
  if (typeof text !== "string") return unreadable(text.unreadable);
  return withinLimits(() => {
    const { code, comments } = mask(text);
    if (nestsTooDeeply(code)) return unreadable(TOO_DEEP);
    const bodies = productionBodies(crates, file, code);
    for (const { start } of bodies) unit.deferred.add(start - 1);
    const { root, damaged } = parse(code, { cuts: bodies });
    const module = moduleOf(unit, file);
    const includer = crates.includerOf(file);
    if (includer) module.wildcards.push(importOf({ start: 0, end: 0 }, `@${includer}`));
    const scope: Scope = {
      text,
      code,
      unit,
      module,
      paths: new Map(),
      aliases: new Map(),
      globbed: includer !== undefined,
      conditions: [],
      implied: undefined,
      selfType: undefined,
      outcome: "value",
      local: false,
      expansion: undefined,
    };
    module.body = lowerItems(scope, root.children);
    if (
      damaged.length > 0 &&
      unit.tests.length === 0 &&
      crates.role(file) === "support" &&
      /#\[(\w+::)?test\b/.test(code)
    ) {
      return unreadable("it has a syntax error");
    }
    for (const each of unit.modules.values()) Object.assign(each, { comments, damaged });
    unit.tests.sort((a, b) => a.nameAt.start - b.nameAt.start);
    return unit;
  }, unreadable);
}
