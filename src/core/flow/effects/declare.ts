import type { Effect, Mark } from "../../model/library.js";
import type { Span } from "../../model/tree.js";
import { handleOf, invoke } from "../invoke.js";
import type { Frame, Machine } from "../machine.js";
import { unaliased } from "../origin.js";
import { outwards } from "../regions.js";
import { type Hook, newSuite, type Suite } from "../suite.js";
import { constantOf, library, type MarkUse, type Sourced, textOf, unknown, type Value } from "../values.js";
import type { Handlers, Use } from "./apply.js";
import { noteSkip, runParts } from "./running.js";

/** Tests, suites and hooks that are declared by a call. */

type Declare = Extract<Effect, { is: "declare" }>;

const OPTION_MARKS: [string, Mark][] = [
  ["skip", "skip-if"],
  ["ignore", "skip-if"],
  ["todo", "todo"],
  ["only", "only"],
  ["fails", "must-fail"],
];

function markUse(use: Use, mark: Mark, args: Sourced[] = []): MarkUse {
  return { effect: { is: "mark", mark }, name: mark, args, node: use.node, file: use.file };
}

function marksOf(use: Use, effect: Declare, options: Value | undefined): MarkUse[] {
  // A global such as `fit` is looked up by its name alone, so its mark has no place yet.
  const marks = (use.chain.marks ?? []).map((mark) =>
    mark.node.end === 0 ? { ...mark, node: use.node, file: use.file } : mark,
  );
  if (effect.mark) marks.push(markUse(use, effect.mark));
  for (const [key, mark] of OPTION_MARKS) {
    const value = options?.members?.get(key);
    const node =
      options?.kind === "structure" && options.written?.node.entries.find((entry) => entry.key === key)?.value;
    // Under a condition, a test that may fail is as good as skipped.
    const meant = mark === "todo" && value?.kind !== "constant" ? "skip-if" : mark;
    const given = value && (meant === "skip-if" || constantOf(value));
    if (given)
      marks.push({ ...markUse(use, meant, [{ value, node: node || use.node, file: use.file }]), name: "option" });
  }
  for (const { value } of use.args) if (value.kind === "library") marks.push(...(value.chain.marks ?? []));
  return marks;
}

function isBody({ value, node }: Sourced): boolean {
  if (value.kind === "closure" || value.kind === "choice")
    return value.kind === "closure" || value.options.some((option) => option.kind === "closure");
  if (node.kind === "operator") return node.op === "spread";
  return value.kind !== "constant" && value.kind !== "structure" && value.kind !== "library";
}

/** A title as the runner shows it, or as it is written if it is computed. */
function titleOf(m: Machine, title: Sourced): string {
  const text = (m.project.snapshot.read(title.file) as string).slice(title.node.start, title.node.end);
  return textOf(title.value) ?? text.replace(/^`|`$/g, "").replace(/\s+/g, " ");
}

/** A test declared through a wrapper belongs to the call that gave it its title or its body. */
function declaringCall(
  use: Use,
  title: Sourced | undefined,
  body: Value | undefined,
): (Span & { title?: Sourced }) | undefined {
  const { m } = use;
  const holds = (span: Span, inner: Span): boolean => inner.start >= span.start && inner.end <= span.end;
  const written = title?.node.kind === "literal" && title.file === use.file && holds(use.node, title.node);
  for (const { call, args = [], closure } of written ? [] : outwards(m.frame)) {
    if (!call || call.file !== m.file || call.node.kind !== "call" || args.length === 0) continue;
    if (closure && closure.scope.module.file === m.file && holds(call.node, closure.node)) continue;
    const titled = args.find((arg) => arg.value === title?.value && arg.node.kind !== "name");
    const gives = args.some((arg) => arg.value === body && arg.node.kind === "function");
    if (titled || gives) return { start: call.node.start, end: call.node.end, title: titled };
  }
  if (use.file === m.file) return use.node;
  const looksLikeTest = ({ call, args = [] }: Frame): boolean =>
    call?.file === m.file && args[0]?.node.kind === "literal" && args.some((arg) => arg.node.kind === "function");
  const wrapper = written ? undefined : outwards(m.frame).find(looksLikeTest);
  return wrapper?.call && { start: wrapper.call.node.start, end: wrapper.call.node.end, title: wrapper.args?.[0] };
}

export function contextOf(suite: Suite, api: string | undefined): Value {
  const root = outwards(suite).at(-1) as Suite;
  root.context ??= api ? Object.assign(handleOf(api), { shared: true }) : undefined;
  return root.context ?? unknown();
}

function declareSuite(
  use: Use,
  effect: Declare,
  name: string | undefined,
  marks: MarkUse[],
  body: Value | undefined,
  options: Value | undefined,
): void {
  const { m } = use;
  const hooks = (...names: string[]): Hook[] =>
    names.flatMap((key) => options?.members?.get(key) ?? []).map((hook) => ({ body: hook, context: effect.hooks }));
  const [before, after] = effect.hooks ? [hooks("before", "beforeEach"), hooks("afterEach", "after")] : [[], []];
  // Such a suite with no function goes on until the next one.
  if (effect.hooks && m.suite.open) m.suite = m.suite.parent as Suite;
  const outer = m.suite;
  if (effect.hooks && !body) m.suite = { ...newSuite(outer, undefined, use.node.start), before, after, open: true };
  // `describe.configure({ mode: "serial" })` and `describe.skip()` speak of the suite they stand in.
  if (!body) outer.marks = [...outer.marks, ...(name === undefined ? marks : [])];
  if (body?.kind !== "closure") return;
  const skips = m.trace.skips.length;
  m.suite = { ...newSuite(outer, name, use.file === m.file ? use.node.start : outer.at, marks), before, after };
  const self = contextOf(outer, effect.context);
  const supply = (): Value => (effect.parameter ? library(effect.parameter, "") : unknown());
  invoke(m, { ...body, self }, [], use, { callback: true, supply });
  m.suite.skips.push(...m.trace.skips.splice(skips));
  m.suite = outer;
}

function titleAmong([first, ...others]: Sourced[]): Sourced | undefined {
  if (!first || first.value.kind === "structure" || (first.node.kind === "operator" && isBody(first))) return undefined;
  const isFunction =
    first.node.kind === "function" ||
    (first.value.kind === "closure" && (others.length === 0 || first.node.kind === "call"));
  return isFunction ? undefined : first;
}

/** A wrapper may pass on all that it was given: `(...args) => it(...args)`. */
function passedOn({ m, args }: Use): Sourced[] {
  const given = m.frame.args ?? [];
  if (given.length === 0) return args;
  return args.flatMap((arg) => {
    const list = arg.value.kind === "operation" && arg.value.op === "spread" ? unaliased(arg.value) : undefined;
    const items = list?.kind === "structure" ? list.items : [];
    const written = given.slice(given.length - items.length);
    return items.length > 0 && written.every(({ value }, at) => value === items[at]) ? written : arg;
  });
}

function declare(called: Use, effect: Declare): undefined {
  const use = { ...called, args: passedOn(called) };
  const { m, args } = use;
  const title = effect.what === "test" || effect.what === "suite" ? titleAmong(args) : undefined;
  const options = args.map((arg) => unaliased(arg.value)).find((value) => value.kind === "structure");
  const rest = args.filter((arg) => arg !== title);
  const body =
    (rest.find((arg) => arg.value.kind === "closure") ?? rest.find(isBody))?.value ?? options?.members?.get("fn");
  const marks = marksOf(use, effect, options);
  if (body?.kind === "closure" && effect.what !== "suite") m.bodies.add(body.node);
  const skips = marks.some((mark) => mark.effect.mark === "skip");
  const conditional =
    skips &&
    effect.what === "test" &&
    textOf(title?.value) === undefined &&
    (!body || args.length === 1 || textOf(args[1]?.value) !== undefined);
  if (conditional) {
    // Playwright's `test.skip(condition, reason)`.
    noteSkip(
      use,
      args[0] && { value: args[0].value.kind === "closure" ? unknown() : args[0].value, holds: true },
      args[1],
    );
  } else if (m.phase !== "collect") {
    runWithinTest(use, effect, marks, body);
  } else if (effect.what === "before" || effect.what === "after") {
    if (body) m.suite[effect.what].push({ body, context: effect.context });
  } else {
    const name = title
      ? titleOf(m, title)
      : (textOf(options?.members?.get("name")) ?? (body?.kind === "closure" ? body.node.name : undefined));
    if (effect.what === "suite") declareSuite(use, effect, name, marks, body, options);
    else declareTest(use, effect, name ?? "", title, marks, body);
  }
}

function declareTest(
  use: Use,
  effect: Declare,
  name: string,
  title: Sourced | undefined,
  marks: MarkUse[],
  body: Value | undefined,
): void {
  const { m } = use;
  const call = declaringCall(use, title, body);
  // A wrapper that is read on its own has nothing to pass on. Any other call with unknown arguments is an unknown test.
  const isWrapper = body?.kind === "operation" && m.frame.closure?.node.params.some(({ rest }) => rest);
  if (!call || (!title && (!body || isWrapper))) return;
  const { start, end } = call;
  const known = m.declared.get(start);
  if (known) known.repeats++;
  const isSkipped = (all: MarkUse[]): boolean => all.some((mark) => mark.effect.mark === "skip");
  if (!body && !isSkipped(marks)) marks.push(markUse(use, "todo"));
  // A wrapper that nobody calls with a test focuses nothing.
  const isIdle = body?.kind === "unknown" && textOf(title?.value) === undefined;
  const { suite, region } = m;
  for (const around of outwards(region)) around.declares = true;
  const { context, runner } = effect;
  // A wrapper that skips on one path and runs on the other is judged by the one that runs.
  if (!known || (isSkipped(known.marks) && !isSkipped(marks)))
    m.declared.set(start, {
      name: call.title ? titleOf(m, call.title) : name,
      at: start,
      start,
      end,
      suite,
      marks: isIdle ? marks.filter(({ effect }) => effect.mark !== "only") : marks,
      body,
      region,
      context,
      runner,
      repeats: 1,
      nested: m.frame.depth > 0,
    });
}

function runWithinTest(use: Use, effect: Declare, marks: MarkUse[], body: Value | undefined): void {
  const { m } = use;
  const disabled = marks.some(
    ({ effect: { mark }, args }) => mark === "skip" || (mark === "skip-if" && constantOf(args[0]?.value)),
  );
  if (disabled && !body) noteSkip(use, undefined, use.args[0]);
  else if (effect.what === "after") m.trace.cleanups.push(() => runParts(use, effect.context));
  else if (!disabled) runParts(use, effect.context ?? "plain");
}

export const DECLARING_EFFECTS: Handlers<"declare" | "mark"> = {
  declare,
  mark(use, effect) {
    const { member, args, node, file, chain } = use;
    // `mark.skip` is a mark when read, and again, with its arguments, when called.
    const last = chain.marks?.at(-1);
    const refines = last?.effect.mark === effect.mark && last.args.length === 0;
    const earlier = (chain.marks ?? []).slice(0, refines ? -1 : undefined);
    use.chain = {
      ...chain,
      marks: [...earlier, { effect, name: refines ? last.name : member.name, args, node, file }],
    };
  },
};
