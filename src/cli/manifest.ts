import { createRequire } from "node:module";

/** Our own package.json, found from `dist`, where every built file lies. */
export const MANIFEST: { name: string; version: string; description: string } = createRequire(import.meta.url)(
  "../package.json",
);
