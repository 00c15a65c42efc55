import { BASELINE_FILE, parseBaseline } from "../../config/baseline-file.js";
import { CONFIG_FILE, parseConfig } from "../../config/config.js";
import { UsageError } from "../../core/base/errors.js";
import { languageOf } from "../../core/base/paths.js";
import type { Side } from "../../core/change/model.js";
import type { Finding } from "../../core/findings/report.js";
import type { FileEvent } from "../../core/model/events.js";
import { laxerSettings } from "../../core/rules/change/laxer-settings.js";
import { sideOf } from "../gate/read-change.js";
import { excuse } from "./excuses.js";
import type { Scene } from "./judge.js";
import { testFactsOf } from "./quick-facts.js";

/** What one step of edits does to crucible's configuration, baseline and suppressions. */
export async function laxerEdits(scene: Scene, events: FileEvent[]): Promise<Finding[]> {
  const paths = events.map(({ file }) => file);
  async function sideAt(version: "before" | "content"): Promise<Side> {
    const texts = new Map(events.map((event) => [event.file, event[version]]));
    const state = scene.stateWith(texts);
    const sources = paths.filter((path) => state.has(path) && languageOf(path));
    return sideOf(state, paths, {
      facts: await testFactsOf(state, sources, scene.config),
      settings: texts.has(CONFIG_FILE) ? await parseConfig(texts.get(CONFIG_FILE)) : scene.config,
      baseline: parseBaseline(texts.get(BASELINE_FILE)),
    });
  }
  const before = await sideAt("before");
  try {
    const after = await sideAt("content");
    if (before.settings.rules["gate-loosened"] === "off") return [];
    return laxerSettings(before, after).map(({ location, what }) => ({
      ...excuse("gate-loosened", location.file, what, "Take it out, and fix what crucible reports."),
      ...location,
    }));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [brokenSettings(paths.includes(CONFIG_FILE) ? CONFIG_FILE : BASELINE_FILE, error)];
  }
}

export function brokenSettings(file: string, { message }: Error): Finding {
  return excuse("gate-loosened", file, `crucible can no longer read its settings, which switches it off (${message})`);
}
