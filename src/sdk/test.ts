/**
 * `crucible-audit/test`: runs the real pipeline on an event, from an ordinary test file.
 *
 * @experimental
 * @module
 */
import { fileURLToPath } from "node:url";
import { recordSightings } from "../commands/verify/sightings.js";
import { UsageError } from "../core/base/errors.js";
import { joinPath } from "../core/base/paths.js";
import { fileEvent } from "../core/events/events.js";
import type { Finding } from "../core/findings/report.js";
import type { ContextDetector, Detection, Facts, Severity } from "../core/model/detector.js";
import type { AgentEvent, FileEvent, ReadEvent } from "../core/model/events.js";
import { normalise } from "../repo/snapshot/memory.js";
import { filesIn, judgeInMemory } from "./in-memory.js";

export { command, output, prompt } from "../commands/hook/text-events.js";
export { source } from "../core/base/source.js";
export type { Finding };

export interface AuditEvent {
  kind: "audit";
}

export interface DetectOptions {
  /** The repository in which it happens: path to text, or a fixture folder. Its crucible.json and baseline count. */
  project?: Record<string, string> | string | URL;
  /** Report what these find. Without them, what the built-in rules and the project's guards find. */
  detectors?: ContextDetector[];
  /** For an audit: which paths to report on. */
  reported?: (path: string) => boolean;
  /** For an audit: coverage reports, as `--coverage` would give them. */
  coverage?: { reports: { name: string; text: string }[]; floors?: Record<string, number>; root?: string };
  /** In place of those of the project's crucible.json. */
  parser?: "oxc" | "typescript-estree";
  assertionFunctions?: string[];
}

export interface Result {
  /** What the user or the agent would be told. */
  findings: Finding[];
  /** What the rules gave, before configuration, suppressions and old findings are taken into account. */
  detections: (Detection & { rule: string; severity: Severity })[];
  /** How many things each rule looked at, by id. */
  examined: Record<string, number>;
  facts: Facts;
}

/** `crucible audit` is run on the project. */
export function audit(): AuditEvent {
  return { kind: "audit" };
}

/** The agent writes a whole file, over the project's if there is one. */
export function write(path: string, content: string): FileEvent {
  return fileEvent("write", joinPath(path), undefined, normalise(content));
}

/**
 * The agent edits a file, which then holds `content`. `written` is the part of it that the agent put in, and `replaced`
 * what stood there. Or give the whole file `before`; with neither, that is the project's.
 */
export function edit(
  path: string,
  content: string,
  options: { written?: string; replaced?: string; before?: string } = {},
): FileEvent {
  const text = normalise(content);
  let { before } = options;
  if (options.written !== undefined) {
    const written = normalise(options.written);
    const at = text.lastIndexOf(written);
    if (at < 0) throw new UsageError(`\`written\` is no part of the content of ${path}`);
    before ??= text.slice(0, at) + (options.replaced ?? "") + text.slice(at + written.length);
  }
  return fileEvent("edit", joinPath(path), before && normalise(before), text);
}

/** The agent reads a file. */
export function read(path: string, content: string): ReadEvent {
  return { kind: "read", file: joinPath(path), content: normalise(content) };
}

/** Judges an event as `crucible hook` or `crucible audit` would. Several writes and edits are one patch. */
export async function detect(
  event: AgentEvent | AuditEvent | FileEvent[],
  options: DetectOptions = {},
): Promise<Result> {
  const { project = {}, detectors } = options;
  const { stack = "" } = new Error();
  const folder = project instanceof URL ? fileURLToPath(project) : project;
  const files = typeof folder === "string" ? await filesIn(folder) : folder;
  const events = "kind" in event && event.kind === "audit" ? undefined : [event].flat();
  const { findings, runs, facts } = await judgeInMemory(files, events, options);
  const isWanted = (rule: string): boolean => detectors?.some(({ id }) => id === rule) ?? true;
  const wanted = runs.filter(({ id }) => isWanted(id));
  const result: Result = {
    findings: findings.filter(({ rule }) => isWanted(rule)),
    detections: wanted.flatMap(({ id, severity, detections }) =>
      detections.map((found) => ({ ...found, rule: id, severity: found.mild ? "warning" : severity })),
    ),
    examined: Object.fromEntries(wanted.map(({ id, examined }) => [id, examined])),
    facts,
  };
  recordSightings(
    (detectors ?? []).map(({ id }) => ({
      id,
      stack,
      examined: result.examined[id] ?? 0,
      detected: result.detections.some(({ rule }) => rule === id),
      fired: result.findings.some(({ rule }) => rule === id),
    })),
  );
  return result;
}
