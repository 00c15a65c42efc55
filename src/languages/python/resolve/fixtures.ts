import { pathsMatching } from "../../../core/base/lookups.js";
import { lazy, memoize, perObject } from "../../../core/base/memo.js";
import { groupBy } from "../../../core/base/order.js";
import { importOf, member, opaque } from "../../../core/model/build.js";
import type { ClassNode, FunctionNode, Module, Node } from "../../../core/model/tree.js";
import type { Provider } from "../../../core/model/workspace.js";
import { isCallOf, isConstant, itemsOf, keyword, lastName, stringOf, stringsIn } from "../lower/nodes.js";
import { specifierFor } from "./imports.js";
import type { Sources } from "./sources.js";
import { type Definition, namesOf, starImports, trace } from "./symbols.js";

interface Fixture extends Provider {
  name: string;
  autouse: boolean;
}

/** Where a test stands: the files that run it, and its classes with their bases, innermost first. */
export interface Standing {
  files: string[];
  classes: Definition<ClassNode>[];
}

export interface Fixtures {
  /** A fixture that asks for its own name gets the one that it overrides. */
  find(name: string, standing: Standing, asker?: FunctionNode): Provider | undefined;
  autouse(standing: Standing): string[];
}

const FIXTURE = /^(yield_|async_)?fixture$/i;
const ENTRY_POINTS = /pytest11['"]?\s*[\]=:][^\n]*(?:\n[^\n[][^\n]*)*/g;

export function fixtureDecorator(node: FunctionNode): Node | undefined {
  return node.decorators?.find((decorator) => FIXTURE.test(lastName(decorator)));
}

function fixtureOf(name: string, module: string, body: Node, decorator?: Node): Fixture[] {
  if (body.kind !== "function") return [];
  const found = decorator ?? fixtureDecorator(body);
  if (!found) return [];
  const autouse = isConstant(keyword(found, "autouse"), true);
  return [
    {
      name: stringOf(keyword(found, "name")) ?? name,
      module,
      body,
      owner: body.receiver ? opaque(body) : undefined,
      autouse,
      parametrised: keyword(found, "params") !== undefined,
    },
  ];
}

export function openFixtures(sources: Sources): Fixtures {
  const moduleCache = perObject<Module, Fixture[]>();
  const standingCache = perObject<Standing, Fixture[]>();
  const mayHoldFixtures = memoize((id) => /fixture|import \*/.test(sources.text(id)));

  function ownModule(specifier: string, from: string): string[] {
    const found = sources.resolve(specifier, from);
    return found && "module" in found ? [found.module] : [];
  }

  /** A name is a fixture if it is defined as one, imported as one, or made one by `fixture(function)`. */
  function boundTo(name: string, value: Node, id: string): Fixture[] {
    const wrapped = isCallOf(value, FIXTURE) ? value.args[0] : undefined;
    const imported =
      value.kind === "member" &&
      value.object.kind === "import" &&
      ownModule(value.object.specifier, id).some((source) => mayHoldFixtures(source) || /fixture/.test(source));
    if (!wrapped && !imported) return fixtureOf(name, id, value);
    const found = trace(sources, id, wrapped ?? value);
    const decorator = wrapped && value.kind === "call" ? value.callee : undefined;
    return found && "module" in found && found.node ? fixtureOf(name, found.module, found.node, decorator) : [];
  }

  function inModule(id: string): Fixture[] {
    const module = sources.load(id);
    return moduleCache(module, () => {
      const reached = new Set([id]);
      const fixtures: Fixture[] = [];
      for (const each of reached) {
        const loaded = sources.load(each);
        for (const [name, value] of namesOf(loaded)) fixtures.push(...boundTo(name, value, each));
        for (const source of starImports(sources, loaded).filter(mayHoldFixtures)) reached.add(source);
      }
      return fixtures;
    });
  }

  /** Plugins that the repository's own packages register, and so has installed when it is tested. */
  const entryPoints = lazy(() =>
    pathsMatching(sources.snapshot, /(^|\/)(pyproject\.toml|setup\.cfg|setup\.py)$/).flatMap((path) =>
      (sources.text(path).match(ENTRY_POINTS) ?? [])
        .flatMap((section) => [...section.matchAll(/=\s*["']?(\w+(?:\.\w+)*)/g)])
        .flatMap((match) => ownModule(match[1] as string, path)),
    ),
  );

  const modulesFor = memoize((file): string[] => {
    const options = sources.config(file).addopts.join(" ");
    const named = [...options.matchAll(/(?:^| )-p ?([\w.]+)/g)].flatMap((match) => ownModule(match[1] as string, file));
    const modules = new Set([file, ...sources.conftests(file), ...named, ...entryPoints()]);
    for (const id of modules) {
      const plugins = stringsIn(itemsOf(namesOf(sources.load(id)).get("pytest_plugins")));
      for (const plugin of plugins.flatMap((specifier) => ownModule(specifier, id))) modules.add(plugin);
    }
    return [...modules];
  });

  function inClass({ module, node }: Definition<ClassNode>): Fixture[] {
    const owner = member(node, importOf(node, specifierFor(module)), node.name);
    const fixtures = node.members.flatMap(({ key, value }) => fixtureOf(key, module, value));
    return fixtures.reverse().map((fixture) => ({ ...fixture, owner }));
  }

  /** Nearest first. */
  function visible(standing: Standing): Fixture[] {
    return standingCache(standing, () => [
      ...standing.classes.flatMap(inClass),
      ...[...new Set(standing.files.flatMap(modulesFor))].flatMap(inModule),
    ]);
  }

  const byName = (standing: Standing): Map<string, Fixture[]> => groupBy(visible(standing), ({ name }) => name);
  const namesCache = perObject<Standing, Map<string, Fixture[]>>();
  const autouseCache = perObject<Standing, string[]>();
  return {
    find(name, standing, asker) {
      const named = namesCache(standing, byName).get(name) ?? [];
      return named[named.findLastIndex((fixture) => fixture.body === asker) + 1];
    },
    autouse: (standing) =>
      autouseCache(standing, () => [
        ...new Set(
          visible(standing)
            .flatMap(({ name, autouse }) => (autouse ? [name] : []))
            .reverse(),
        ),
      ]),
  };
}
