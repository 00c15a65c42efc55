import { locator } from "../../../core/base/lines.js";
import { lazy, perObject } from "../../../core/base/memo.js";
import type { FunctionNode, Module, Node } from "../../../core/model/tree.js";
import type { Declaration, Provider } from "../../../core/model/workspace.js";
import { openFixtures, type Standing } from "../resolve/fixtures.js";
import type { Sources } from "../resolve/sources.js";
import { inherited, lineageOf, namesOf } from "../resolve/symbols.js";
import { type Candidate, candidatesIn } from "./candidates.js";
import { isNeverAwaited } from "./coroutines.js";
import { classMarks, markerNames, moduleMarks, strictly, usedFixtures } from "./marks.js";
import { openOptionConditions } from "./options.js";
import { hiddenPurpose } from "./purpose.js";
import type { Reach } from "./reach.js";
import { openSuites, ownerOf, type Suite } from "./suites.js";

const HOOKS = {
  module: ["setUpModule", "setup_module"],
  beforeFunction: ["setup_function"],
  afterFunction: ["teardown_function"],
  beforeMethod: ["setUpClass", "setup_class", "setUpTestData", "setup_method", "setup", "setUp", "asyncSetUp"],
  afterMethod: ["asyncTearDown", "tearDown", "teardown", "teardown_method"],
};

/** These compare the figure that the test draws with a stored one. */
const COMPARES_FIGURE = /^(mpl_image_compare|array_compare|image_comparison|check_figures_equal)$/;

/** What the tests of one class, or the functions of one module, have in common. */
interface Setting extends Pick<Declaration, "owner" | "suite" | "before" | "after"> {
  marks: Node[];
  standing: Standing;
}

interface Declarations {
  of(file: string): Declaration[];
  fixtureFor(name: string, test: Declaration, asker?: FunctionNode): Provider | undefined;
}

export function openDeclarations(sources: Sources, reachOf: (file: string) => Reach): Declarations {
  const suites = openSuites(sources, reachOf);
  const fixtures = openFixtures(sources);
  const conditionsFor = openOptionConditions(sources);
  const standings = new WeakMap<FunctionNode, Standing>();

  function functionSetting(module: Module): Setting {
    const defined = (hooks: string[]): string[] => hooks.filter((hook) => namesOf(module).has(hook));
    return {
      suite: [],
      before: defined([...HOOKS.module, ...HOOKS.beforeFunction]),
      after: defined(HOOKS.afterFunction),
      marks: moduleMarks(module),
      standing: { files: [module.id], classes: [] },
    };
  }

  function methodSetting(module: Module, ownMarks: Node[], suite: Suite, runners: Suite[]): Setting {
    const [runner = suite, ...others] = runners;
    const lineage = lineageOf(sources, runner);
    const defined = (hooks: string[]): string[] => hooks.filter((hook) => inherited(lineage, hook));
    const runsOnlyHere = runners.every((each) => each.module === module.id);
    // Marks are inherited, but those of one heir say nothing about the others.
    const marked = [...suite.enclosing, ...lineageOf(sources, others.length > 0 ? suite : runner).classes];
    return {
      owner: ownerOf([runner, ...others]),
      suite: [...suite.enclosing, suite].map(({ node }) => node.name),
      before: [...HOOKS.module.filter((hook) => namesOf(module).has(hook)), ...defined(HOOKS.beforeMethod)],
      after: defined(HOOKS.afterMethod),
      marks: [
        ...(runsOnlyHere ? ownMarks : []),
        ...marked.flatMap((each) => (each.module === module.id ? classMarks(each.node) : [])),
      ],
      standing: {
        files: [runner.module, module.id],
        classes: [
          ...lineage.classes,
          ...runner.enclosing.toReversed().flatMap((each) => lineageOf(sources, each).classes),
        ],
      },
    };
  }

  function of(file: string): Declaration[] {
    const module = sources.load(file);
    const text = sources.text(file);
    const locate = lazy(() => locator(file, text));
    const settings = perObject<object, Setting>();
    const ownMarks = lazy(() => moduleMarks(module));
    const { strictXfail, warningsFail } = sources.config(file);

    function declare({ body, suite, runners, uncollected }: Candidate): Declaration {
      const {
        standing,
        marks,
        owner,
        before,
        after,
        suite: path,
      } = settings(suite ?? module, () =>
        suite ? methodSetting(module, ownMarks(), suite, runners) : functionSetting(module),
      );
      standings.set(body, standing);
      if (strictXfail) body.decorators = body.decorators?.map(strictly);
      const name = body.name as string;
      const at = text.indexOf(name, text.indexOf("def", body.start) + 3);
      const allMarks = [...marks, ...(body.decorators ?? [])];
      const markers = markerNames(module, allMarks);
      return {
        owner,
        before,
        after,
        suite: path,
        name,
        at,
        start: body.decorators ? decoratedStart(text, body) : body.start,
        end: body.end,
        module: file,
        body,
        marks: strictXfail ? marks.map(strictly) : marks,
        fixtures: [...fixtures.autouse(standing), ...usedFixtures(allMarks)],
        requirements: conditionsFor(file, markers, () => locate()(at)),
        expects: markers.some((marker) => COMPARES_FIGURE.test(marker)) ? { claim: "snapshot", at } : undefined,
        uncollected,
        unknown: hiddenPurpose(file, text, body, path.at(-1)),
        neverAwaited: isNeverAwaited(sources, body, runners),
        watchesThreads: warningsFail || markers.includes("filterwarnings"),
      };
    }

    return candidatesIn(sources, suites, reachOf(file), file).map(declare);
  }

  return {
    of,
    fixtureFor: (name, test, asker) =>
      fixtures.find(name, standings.get(test.body) ?? { files: [test.module], classes: [] }, asker),
  };
}

/** A decorator that names a field of its class stands where that field does, so the `@` is looked for in the text. */
function decoratedStart(text: string, body: FunctionNode): number {
  const indent = text.slice(text.lastIndexOf("\n", body.start) + 1, body.start);
  let start = body.start;
  for (const _ of body.decorators ?? [])
    start = text.lastIndexOf(`\n${indent}@`, start - indent.length - 2) + indent.length + 1;
  return start;
}
