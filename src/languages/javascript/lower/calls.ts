import type * as Es from "oxc-parser";
import { call, collection, importOf, literal, name, opaque, operator } from "../../../core/model/build.js";
import type { Node } from "../../../core/model/tree.js";
import { functionOf, listOf } from "../../shared/nodes.js";
import { firstFrom } from "../../shared/spans.js";
import { type Context, isNamed, textOf } from "./context.js";
import { lowerExpression } from "./expressions.js";

const MOCKS_MODULE = /^(mock|doMock|unmock|doUnmock)$/;

export function lowerImport(context: Context, node: Es.Node, source: Es.Argument): Node {
  const specifier = textOf(source);
  return specifier === undefined ? opaque(node, [lowerExpression(context, source)]) : importOf(node, specifier);
}

/** The compiler enforces a `@ts-expect-error` anywhere in a test's body, whether or not that line runs. */
function addExpectedErrors({ expectedErrors }: Context, args: Node[]): void {
  const titled = args[0]?.kind === "literal" || args[0]?.kind === "operator";
  for (const body of titled ? args.slice(1) : []) {
    if (body.kind !== "function") continue;
    const within = expectedErrors.slice(firstFrom(expectedErrors, body.start), firstFrom(expectedErrors, body.end));
    body.body = within.map((comment): Node => operator(comment, "type-check", [])).concat(body.body);
  }
}

/** ESLint's `tester.run(name, rule, { valid, invalid })` declares tests and checks them: here, as one test. */
function ruleTest(node: Es.Span, args: Node[]): Node | undefined {
  const [title, , cases] = args;
  const keys = cases?.kind === "collection" ? cases.entries.map(({ key }) => key) : [];
  if (!title || !keys.includes("valid") || !keys.includes("invalid")) return undefined;
  const body = [call(node, name(node, "$checkRule"), args.slice(1))];
  return call(node, name(node, "$ruleTest"), [title, functionOf(node, { params: [] }, body)]);
}

export function lowerCall(context: Context, node: Es.CallExpression | Es.NewExpression): Node {
  const first = node.arguments[0];
  if (first && isNamed(node.callee, "require")) return lowerImport(context, node, first);
  const callee = lowerExpression(context, node.callee);
  const args: Node[] = [];
  for (const argument of node.arguments) args.push(lowerExpression(context, argument));
  const module = args[0];
  // `vi.mock(import("./x"))` names the module, and does not load it.
  if (module?.kind === "import" && callee.kind === "member" && MOCKS_MODULE.test(String(callee.key))) {
    args[0] = literal(module, module.specifier);
  }
  if (context.expectedErrors.length > 0) addExpectedErrors(context, args);
  const runsRule = args.length === 3 && callee.kind === "member" && callee.key === "run";
  return (runsRule && ruleTest(node, args)) || call(node, callee, args);
}

/** The table of `each`, written as a template: a line of headings, then the cells. */
function tableRows(headings: string[], cells: Node[]): Node[] {
  const rows: Node[] = [];
  for (let at = 0; at < cells.length; at += headings.length) {
    const row = cells.slice(at, at + headings.length);
    const span = { start: (row[0] as Node).start, end: (row.at(-1) as Node).end };
    const entries = row.map((value, column) => ({ key: headings[column], value }));
    rows.push(collection(span, entries));
  }
  return rows;
}

export function lowerTaggedTemplate(context: Context, node: Es.TaggedTemplateExpression): Node {
  const tag = lowerExpression(context, node.tag);
  const { quasi } = node;
  const values = quasi.expressions.map((expression) => lowerExpression(context, expression));
  const texts = quasi.quasis.map(({ value }) => value.raw);
  if (tag.kind === "member" && (tag.key === "each" || tag.key === "for")) {
    const headings = (texts[0] as string).split("|").map((heading) => heading.trim());
    return call(node, tag, [listOf(quasi, tableRows(headings, values))]);
  }
  const strings = texts.map((text) => literal(quasi, text));
  return call(node, tag, [listOf(quasi, strings), ...values]);
}
