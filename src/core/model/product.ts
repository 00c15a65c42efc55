import type { Location, Unknown } from "./snapshot.js";

/** A way in which users start the product. */
export interface EntryPoint {
  kind: "bin" | "server" | "console script" | "main module" | "main package";
  name: string;
  /** Its source file, even when the manifest names build output. */
  location: Location;
  declared: Location;
  /** `shim` only calls code that tests import. `unknown` is when its source cannot be read. */
  reach: "imported" | "spawned" | "shim" | "unknown" | "none";
}

/** A README badge whose figure is typed by hand. */
export interface Badge {
  claims: "tests" | "coverage";
  figure: number;
  /** Its label and message, decoded. */
  text: string;
  location: Location;
}

/** What the repository says about itself: its entry points and its badges. */
export interface ProductFacts {
  /** The files that were read. */
  configs: string[];
  entryPoints: EntryPoint[];
  badges: Badge[];
  /** Examples in documentation that a runner may count as tests. Counted only when a badge claims a test count. */
  doctests: number;
  /** Test files in languages that we do not read. Counted only when a badge claims a test count. */
  foreignTestFiles: number;
  unknown: Unknown[];
}
