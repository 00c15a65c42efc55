import type { ProductFacts } from "../../core/model/product.js";
import { ConfigFiles } from "../../repo/config-files.js";
import type { ProjectContext } from "../context.js";
import { countUnreadTests, readBadges } from "./badges.js";
import { declaredEntries } from "./entries.js";
import { traceEntries } from "./reach.js";

export async function readProduct(context: ProjectContext): Promise<ProductFacts> {
  const configs = new ConfigFiles(context.snapshot);
  const badges = readBadges(configs, context.reported);
  const unread = badges.some((badge) => badge.claims === "tests")
    ? countUnreadTests(context.snapshot)
    : { doctests: 0, foreignTestFiles: 0 };
  const entries = declaredEntries(configs, context.reported);
  return { entryPoints: await traceEntries(context, entries), badges, ...unread, ...configs.account() };
}
