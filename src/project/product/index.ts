import type { ProductFacts } from "../../core/model/product.js";
import type { ProjectContext } from "../context.js";

export async function readProduct(_context: ProjectContext): Promise<ProductFacts> {
  return { configs: [], entryPoints: [], badges: [], doctests: 0, foreignTestFiles: 0, unknown: [] };
}
