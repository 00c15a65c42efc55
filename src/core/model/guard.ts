import type { Severity } from "./detector.js";

/** Folders or files, lowest first. Those in an inner list are on one level, and may not import each other. */
export type Layers = (string | string[])[];

/** A sample's text, alone or with the path that it stands for. */
export type GuardSample = string | { file: string; text: string };

/** A rule of the team's own, as crucible.json gives it. */
export interface Guard {
  id: string;
  severity?: Severity;
  files: string[];
  allow?: string[];
  /** Regular expressions. */
  forbid?: string[];
  /** With `code`, comments and the insides of strings are passed over. */
  in?: "text" | "code";
  forbidImports?: string[];
  layers?: Layers;
  allowImports?: string[];
  message: string;
  fix?: string;
  mustFire: GuardSample | GuardSample[];
  mustStaySilent: GuardSample | GuardSample[];
}
