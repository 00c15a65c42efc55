import { assign, block, branch, call, exit, literal, name, opaque, operator } from "../../../core/model/build.js";
import type { Name, Node, Span } from "../../../core/model/tree.js";
import { listOf } from "../../shared/nodes.js";
import type { Syntax } from "../../tree-sitter/syntax.js";
import { closing, findOutside, inside, split, trim } from "../scan/mask.js";
import { fileOf } from "../scan/outline.js";
import { lowerResult } from "./control.js";
import { lowerExpansion, macroNamed } from "./expansion.js";
import { lowerAll, lowerExpression } from "./expressions.js";
import { bracedGroups } from "./item-macros.js";
import {
  lowerJson,
  lowerLoosely,
  lowerOne,
  lowerStatements,
  parseList,
  parsePattern,
  unread,
} from "./macro-arguments.js";
import { pathNode, segmentsOf } from "./paths.js";
import { lowerArmPattern, lowerPattern, once } from "./patterns.js";
import { type Scope, textOf } from "./scope.js";

interface MacroUse extends Span {
  segments: string[];
  args: Span;
}

type Form = (scope: Scope, use: MacroUse) => Node | undefined;

const FORMATS = /^(format(_args)?|e?print(ln)?|write(ln)?|panic|unreachable|anyhow|eyre|formatdoc)$/;

/** Macros whose arguments are not a list of expressions, or that are syntax in all but name. */
const FORMS: [RegExp, Form][] = [
  [/^matches$/, (scope, use) => lowerMatches(scope, use)],
  [/^((debug_)?assert_matches|prop_assert_matches)$/, (scope, use) => lowerMatches(scope, use, "assert!")],
  [/^(small)?vec$/, lowerVector],
  [/^json$/, (scope, { args }) => lowerJson(scope, args)],
  [/^assert_\w*snapshot$/, lowerSnapshot],
  [/^(bail|ensure)$/, lowerBail],
  [/^(select|select_biased)$/, lowerSelect],
  [/^(cfg_if|with_settings)$/, lowerGroups],
  [/^proptest$/, lowerProperty],
  [
    /^(cfg|quote|quote_spanned|parse_quote|include|include_str|include_bytes|line|file|column|module_path)$/,
    (_, use) => opaque(use),
  ],
  [/^stringify$/, (scope, use) => literal(use, scope.text.slice(use.args.start, use.args.end).trim())],
  [
    /^(trace|debug|info|warn|error)$/,
    (scope, use) =>
      invoke(
        use,
        "log::log!",
        lowerLoosely(scope, use.args).filter((node) => node.kind !== "opaque"),
      ),
  ],
];

function invoke(span: Span, macro: string, args: Node[]): Node {
  return call(span, name(span, macro), args);
}

function calleeOf(scope: Scope, span: Span, segments: string[]): Node {
  return pathNode(scope, span, [...segments.slice(0, -1), `${segments.at(-1)}!`]);
}

export function readMacroUse(scope: Scope, node: Syntax): MacroUse {
  const tokens = node.children.at(-1) as Syntax;
  const segments = segmentsOf(textOf(scope, node.children[0] as Syntax));
  return { start: node.start, end: node.end, segments, args: { start: tokens.start + 1, end: tokens.end - 1 } };
}

export function lowerMacro(scope: Scope, node: Syntax): Node {
  const use = readMacroUse(scope, node);
  const word = use.segments.at(-1) as string;
  const own = macroNamed(scope, use.segments, use.start);
  if (own?.support) {
    const nodes = lowerExpansion(scope, own, use, use.args, (inner) =>
      lowerStatements(inner, { start: 0, end: inner.code.length }),
    );
    if (!nodes) return opaque(use, [], `the macro ${word}! could not be expanded`);
    const { crates, file } = scope.unit;
    const mayBeTested = own.offered && crates.ownerOf(fileOf(own.module)) === crates.ownerOf(file);
    return block(use, mayBeTested ? [opaque(use, [], `it may be a test of the macro ${word}!`), ...nodes] : nodes);
  }
  const special =
    own && !word.startsWith("assert_matches")
      ? undefined
      : FORMS.find(([pattern]) => pattern.test(word))?.[1](scope, use);
  if (special) return special;
  const list = FORMATS.test(word) ? parseList(scope, use.args) : undefined;
  if (list) return lowerMacroCall(scope, use, use.segments, list);
  const args = lowerLoosely(scope, use.args);
  // What the product's own macro is given is its input, in whatever syntax, and holds no check of the test's.
  const input = (arg: Node): Node => {
    // Unlike a function, it can assign to a variable that it is given.
    if (arg.kind === "name" && isMutable(scope, arg)) return operator(arg, "reference", [arg]);
    return arg.kind === "opaque" && !textOf(scope, arg).includes("assert") ? opaque(arg, arg.children) : arg;
  };
  const called = call(use, calleeOf(scope, use, use.segments), own ? args.map(input) : args);
  // One that asserts, and gives nothing that is kept, is there for its assertions.
  return own?.asserts && isStatement(scope, use) ? invoke(use, "assert!", [called]) : called;
}

function isStatement({ code }: Scope, { start, end }: Span): boolean {
  return /[{;}]$/.test(code.slice(0, start).trimEnd().slice(-1)) && (code[end] === ";" || code[end - 1] === "}");
}

function isMutable({ code }: Scope, variable: Name): boolean {
  return code.slice(code.lastIndexOf("fn ", variable.start) + 1, variable.start).includes(`mut ${variable.name}`);
}

/** A macro whose arguments were parsed as those of a call. */
export function lowerMacroCall(scope: Scope, span: Span, segments: string[], given: Syntax[]): Node {
  const word = segments.at(-1) as string;
  const keyword = (node: Syntax): boolean => node.type === "assignment_expression";
  const args = given.map((node) => lowerExpression(scope, keyword(node) ? node.children.at(-1) : node));
  if (!FORMATS.test(word)) return call(span, calleeOf(scope, span, segments), args);
  const keywords = new Map<string, Node | undefined>();
  for (const [index, node] of given.entries()) {
    if (keyword(node)) keywords.set(textOf(scope, node.children[0] as Syntax), args[index]);
  }
  const skipped = word.startsWith("write") ? 1 : 0;
  const text = formatted(span, args.slice(skipped), (key) => keywords.get(key));
  if (word.startsWith("format")) return text;
  return call(
    span,
    calleeOf(scope, span, segments),
    skipped ? [...args.slice(0, 1), text] : args.length > 0 ? [text] : [],
  );
}

/** The text that a format string and its arguments make. */
function formatted(span: Span, [template, ...values]: Node[], keyword: (key: string) => Node | undefined): Node {
  if (template?.kind !== "literal") return operator(span, "concat", template ? [template, ...values] : []);
  const parts: Node[] = [];
  const unused = new Set(values);
  let next = 0;
  for (const [piece, key, style] of String(template.value).matchAll(/\{\{|\}\}|\{(\w*)(:[^{}]*)?\}|[^{}]+/g)) {
    if (key === undefined) {
      parts.push(literal(template, /^[{}]/.test(piece) ? piece.slice(1) : piece));
      continue;
    }
    const value = (/^\d*$/.test(key) ? values[key ? Number(key) : next++] : keyword(key)) ?? name(template, key);
    unused.delete(value);
    parts.push(style ? operator(value, "compute", [value, literal(template, style)]) : value);
  }
  if (parts.length <= 1 && unused.size === 0 && parts[0]?.kind === "literal") return literal(span, parts[0].value);
  return operator(span, "concat", [...parts, ...unused]);
}

/** `matches!(value, pattern if guard)`, and `assert_matches!`, whose pattern may go on with `=> block`. */
function lowerMatches(scope: Scope, use: MacroUse, assertion?: string): Node | undefined {
  const { code } = scope;
  const { args } = use;
  let comma = args.start - 1;
  let subject: Node | undefined;
  // A comma may also stand between type arguments.
  for (let tries = 0; !subject && comma < args.end && tries < 4; tries++) {
    comma = findOutside(code, { start: comma + 1, end: args.end }, /,/y);
    subject = lowerOne(scope, trim(code, { start: args.start, end: comma }));
  }
  const end = findOutside(code, { start: comma + 1, end: args.end }, assertion ? /,|=>/y : /=>/y);
  const pattern = subject && parsePattern(scope, { start: comma + 1, end });
  if (!subject || !pattern) return undefined;
  const setup: Node[] = [];
  const { condition = literal(use, true), bindings } = lowerArmPattern(scope, pattern, once(subject, setup));
  const fits = block(use, [...setup, condition]);
  if (!assertion) return fits;
  if (code[end] !== "=") return invoke(use, assertion, [fits]);
  const then = lowerLoosely(scope, { start: end + 2, end: args.end }).slice(0, 1);
  return block(use, [...setup, invoke(use, assertion, [condition]), ...bindings, ...then]);
}

function lowerVector(scope: Scope, use: MacroUse): Node {
  const [first, count] = split(scope.code, use.args, /;/y);
  if (first && count) return operator(use, "compute", [...lowerLoosely(scope, first), ...lowerLoosely(scope, count)]);
  return listOf(use, lowerLoosely(scope, use.args));
}

/** insta takes `(name?, value, redactions?, @"inline"?)`. The call that results has the value, then the inline text. */
function lowerSnapshot(scope: Scope, use: MacroUse): Node | undefined {
  const { code } = scope;
  const at = findOutside(code, use.args, /@/y);
  const last = split(code, { start: use.args.start, end: at })
    .filter((piece) => !(code[piece.start] === "{" && /^\{\s*" *"\s*=>/.test(textOf(scope, piece))))
    .at(-1);
  const values = last && parseList(scope, { start: use.args.start, end: last.end });
  if (!values) return undefined;
  const inline = at < use.args.end ? lowerLoosely(scope, { start: at + 1, end: use.args.end }) : [];
  return call(use, calleeOf(scope, use, use.segments), [
    ...lowerAll(scope, values.slice(values.length > 1 ? 1 : 0).slice(0, 1)),
    ...inline,
  ]);
}

function lowerBail(scope: Scope, use: MacroUse): Node {
  const args = lowerLoosely(scope, use.args);
  const condition = use.segments.at(-1) === "ensure" ? args.shift() : undefined;
  const error = listOf(use, args, name(use, "Err"));
  if (!condition) return lowerResult(scope, use, error);
  if (scope.outcome !== "value") return invoke(use, "assert!", [condition]);
  return branch(use, operator(condition, "not", [condition]), [exit(use, "return", error)], []);
}

/** `pattern = future => handler`, of which one runs. */
function lowerSelect(scope: Scope, use: MacroUse): Node {
  const { code } = scope;
  const arms: Node[][] = [];
  for (let start = use.args.start; ; ) {
    const arrow = findOutside(code, { start, end: use.args.end }, /=>/y);
    if (arrow === use.args.end) break;
    const rest = trim(code, { start: arrow + 2, end: use.args.end });
    const end = code[rest.start] === "{" ? closing(code, rest.start) + 1 : findOutside(code, rest, /,/y);
    const head = split(code, { start, end: arrow }, /[,;]/y).find(
      (piece) => findOutside(code, piece, /=/y) < piece.end,
    );
    arms.push([...(head ? lowerSelected(scope, head) : []), ...lowerLoosely(scope, { start: rest.start, end })]);
    start = end;
  }
  return block(use, oneOf(use, arms));
}

function lowerSelected(scope: Scope, head: Span): Node[] {
  const equals = findOutside(scope.code, head, /=/y);
  const setup: Node[] = [];
  const value = once(operator(head, "await", lowerLoosely(scope, { start: equals + 1, end: head.end })), setup);
  const pattern = parsePattern(scope, { start: head.start, end: equals })?.children[0];
  return [...setup, ...(pattern ? lowerPattern(scope, pattern, value).bindings : [])];
}

function oneOf(span: Span, arms: Node[][]): Node[] {
  return arms.length > 0 ? arms.reduceRight((rest, arm) => [branch(span, opaque(span), arm, rest)]) : [];
}

/** The blocks of `cfg_if!`, of which one runs, or the last of `with_settings!`. */
function lowerGroups(scope: Scope, use: MacroUse): Node {
  const groups = bracedGroups(scope, use.args).slice(use.segments.at(-1) === "cfg_if" ? 0 : -1);
  return block(
    use,
    oneOf(
      use,
      groups.map((group) => lowerStatements(scope, group) ?? [unread(scope, group)]),
    ),
  );
}

/** `proptest!(config?, |(x in strategy)| body)` */
function lowerProperty(scope: Scope, use: MacroUse): Node | undefined {
  const { code } = scope;
  const bar = findOutside(code, use.args, /\|\s*\(/y);
  if (bar === use.args.end) return undefined;
  const inputs = inside(code, code.indexOf("(", bar));
  const bindings = split(code, inputs).flatMap((input) => {
    const words =
      textOf(scope, input)
        .split(/\bin\b|:/)[0]
        ?.match(/\b(?!mut\b|ref\b)[a-z_]\w*/g) ?? [];
    return words.map((word) => assign(input, name(input, word), opaque(input), true));
  });
  return block(use, [
    ...bindings,
    ...lowerLoosely(scope, { start: code.indexOf("|", inputs.end) + 1, end: use.args.end }),
  ]);
}
