import { isTestPath } from "../../core/base/file-kinds.js";
import { languageOf } from "../../core/base/paths.js";
import type { ProductFacts } from "../../core/model/product.js";
import { ConfigFiles } from "../../repo/config-files.js";
import type { ProjectContext } from "../context.js";
import { countUnreadTests, readBadges } from "./badges.js";
import { declaredEntries } from "./entries.js";
import { traceEntries } from "./reach.js";

export async function readProduct(context: ProjectContext): Promise<ProductFacts> {
  const { snapshot, reported, remember, files } = context;
  const wanted = snapshot.paths.filter((path) => reported(path) && (!languageOf(path) || !isTestPath(path)));
  const { entries, badges, ...account } = await remember("product", wanted, () => {
    const configs = new ConfigFiles(snapshot);
    return { badges: readBadges(configs, reported), entries: declaredEntries(configs, reported), ...configs.account() };
  });
  const unread = badges.some((badge) => badge.claims === "tests")
    ? await remember("unread tests", null, () => countUnreadTests(snapshot))
    : { doctests: 0, foreignTestFiles: 0 };
  const imports = files.map(({ path, imports }) => [path, imports]);
  const entryPoints =
    entries.length === 0
      ? []
      : await remember("entry points", [entries, imports], () => traceEntries(context, entries));
  return { entryPoints, badges, ...unread, ...account };
}
