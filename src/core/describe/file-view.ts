import type { Locator } from "../base/lines.js";
import type { Lookup } from "../flow/lookup.js";
import type { Machine } from "../flow/machine.js";
import type { Place } from "../flow/regions.js";
import type { Tier } from "../model/facts.js";
import type { FileCollection } from "../model/workspace.js";
import { excerpt, type SourceText } from "./source-text.js";

/** The test file whose facts are being written. */
export interface FileView extends SourceText {
  m: Machine;
  lookup: Lookup;
  locate: Locator;
  tier(labels: string[]): Tier;
  collection: FileCollection;
}

export function quote(view: FileView, { node, file }: Place): string {
  return excerpt(file === view.m.file ? view.text : (view.m.project.snapshot.read(file) as string), node);
}
