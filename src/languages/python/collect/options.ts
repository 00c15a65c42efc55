import { memoize } from "../../../core/base/memo.js";
import { negate, UNKNOWN } from "../../../core/model/conditions.js";
import type { Condition, Requirement } from "../../../core/model/facts.js";
import type { Location } from "../../../core/model/snapshot.js";
import type { Node } from "../../../core/model/tree.js";
import { armsOf, bindingsIn, isCallOf, keyword, lastName, stringOf } from "../lower/nodes.js";
import type { Sources } from "../resolve/sources.js";
import { namesOf } from "../resolve/symbols.js";

/** Reads conftest hooks that skip the tests with some marker unless an option or a variable is given. */

type Truth = Condition | boolean;

/** What a hook can ask of a test. Its keywords also hold the names of its folders. */
interface Item {
  markers: string[];
  keywords: string[];
}

const HOOKS = ["pytest_collection_modifyitems", "pytest_runtest_setup"];

function not(truth: Truth): Truth {
  if (typeof truth === "boolean") return !truth;
  return truth.is === "not" ? truth.of : negate(truth);
}

function combine(is: "all" | "any", truths: Truth[]): Truth {
  const decisive = is === "any";
  if (truths.includes(decisive)) return decisive;
  const of = truths.filter((truth) => typeof truth !== "boolean");
  return of.some((truth) => truth.is !== "unknown") && of.length > 1 ? { is, of } : (of[0] ?? !decisive);
}

export function openOptionConditions(
  sources: Sources,
): (file: string, markers: string[], at: () => Location) => Requirement[] {
  const hooksOf = memoize((conftest) => {
    const text = sources.text(conftest);
    if (!HOOKS.some((hook) => text.includes(hook))) return [];
    const names = namesOf(sources.load(conftest));
    return HOOKS.flatMap((hook) => {
      const node = names.get(hook);
      if (node?.kind !== "function") return [];
      const variables = new Map([...names, ...bindingsIn(node.body).map(({ name, value }) => [name, value] as const)]);
      return [{ body: node.body, variables, text }];
    });
  });
  return (file, markers, at) =>
    sources
      .conftests(file)
      .flatMap(hooksOf)
      .flatMap(({ body, variables, text }) => {
        const item = { markers, keywords: [...markers, ...file.split("/")] };
        const runsIf = not(skipCondition(body, variables, text, item));
        return typeof runsIf === "boolean" || runsIf.is === "unknown" ? [] : [{ runsIf, location: at() }];
      });
}

function skipCondition(hook: Node[], variables: Map<string, Node>, text: string, item: Item): Truth {
  const skips: Truth[] = [];
  const followed = new Set<string>();
  const valueFor = (node: Node): Node => (node.kind === "name" ? (variables.get(node.name) ?? node) : node);

  function truthOf(node: Node): Truth {
    if (node.kind === "name" && !followed.has(node.name)) {
      followed.add(node.name);
      const truth = truthOf(valueFor(node));
      followed.delete(node.name);
      return truth;
    }
    if (node.kind === "member" && lastName(node.object) === "option") return optionNamed(lastName(node), text);
    if (node.kind === "call") {
      const name = stringOf(node.args[0]);
      if (name === undefined) return UNKNOWN;
      if (isCallOf(node, /^(getoption|getvalue)$/)) return optionNamed(name, text);
      return callTruth(node, name, item);
    }
    if (node.kind !== "operator") return UNKNOWN;
    const [left, right] = node.operands as [Node, Node | undefined];
    if (node.op === "not") return not(truthOf(left));
    if (node.op === "and" || node.op === "or")
      return combine(node.op === "and" ? "all" : "any", node.operands.map(truthOf));
    if (node.op === "is" && right?.kind === "literal" && right.value === null) return not(truthOf(left));
    const word = stringOf(right);
    if (word === undefined) return UNKNOWN;
    if (node.op === "contains" && lastName(left) === "keywords") return item.keywords.includes(word);
    if (node.op === "contains" && lastName(left) === "environ") return { is: "environment", name: word };
    const read = truthOf(left);
    if (typeof read === "boolean" || read.is !== "environment" || (node.op !== "==" && node.op !== "!="))
      return UNKNOWN;
    return node.op === "==" ? { ...read, equals: word } : not({ ...read, equals: word });
  }

  function isSkip(node: Node): boolean {
    if (node.kind !== "call") return false;
    if (lastName(node) !== "add_marker") return lastName(node) === "skip";
    return node.args.some((mark) => lastName(valueFor(mark)) === "skip");
  }

  /** Returns the condition under which the end of these statements is reached. */
  function walk(body: Node[], entered: Truth): Truth {
    let reached = entered;
    for (const node of body) {
      if (node.kind === "exit") return false;
      if (isSkip(node)) skips.push(reached);
      if (node.kind !== "branch") {
        for (const arm of armsOf(node)) walk(arm, node.kind === "try" ? combine("all", [reached, UNKNOWN]) : reached);
        continue;
      }
      const truth = truthOf(node.condition);
      const arms = [node.consequent, node.otherwise].map((arm, index) => {
        const taken = combine("all", [reached, index === 0 ? truth : not(truth)]);
        return { taken, left: walk(arm, taken) };
      });
      if (arms.some(({ taken, left }) => left !== taken))
        reached = combine(
          "any",
          arms.map(({ left }) => left),
        );
    }
    return reached;
  }

  walk(hook, true);
  return combine("any", skips);
}

function callTruth(node: Node & { kind: "call" }, name: string, item: Item): Truth {
  const method = lastName(node);
  const object = node.callee.kind === "member" ? lastName(node.callee.object) : "";
  if (method === "get_closest_marker") return item.markers.includes(name);
  if (method === "get" && object === "keywords") return item.keywords.includes(name);
  const fallback = node.args[1] ?? keyword(node, "default");
  const readsEnvironment = method === "getenv" || (method === "get" && object === "environ");
  return readsEnvironment && (!fallback || stringOf(fallback) === "") ? { is: "environment", name } : UNKNOWN;
}

/** An option is asked for by its flag or its `dest`. Only one that is off by default keeps a test from running. */
function optionNamed(name: string, conftest: string): Condition {
  const flag = name.startsWith("-") ? name : `--${name.replaceAll("_", "-")}`;
  const definitions = conftest
    .split("addoption(")
    .slice(1)
    .map((rest) => rest.split(/\n\s*def /)[0] as string);
  const definition = definitions.find((each) =>
    [flag, name, `--${name}`].some((word) => each.replaceAll("'", '"').includes(`"${word}"`)),
  );
  if (definition === undefined || /store_false|default\s*=\s*(?!\s|False|None|""|'')/.test(definition)) return UNKNOWN;
  return { is: "option", name: name.startsWith("-") ? name : (/--[\w-]+/.exec(definition)?.[0] ?? flag) };
}
