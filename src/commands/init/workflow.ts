import { join } from "node:path";
import { isMap, isSeq, parseDocument } from "yaml";
import type { Snapshot } from "../../core/model/snapshot.js";
import { stringsOf, valueAt } from "../../repo/formats/document.js";
import { readYaml } from "../../repo/formats/yaml.js";
import { tryGit } from "../../repo/git/run.js";
import { githubWorkflow, gitlabJob, type Job } from "./ci-templates.js";
import { runsCrucible } from "./runs-crucible.js";
import { createUnlessPresent, insertInYaml, insertLines, readOwnFile, type Step } from "./step.js";

export type CiService = "github" | "gitlab";

const GITLAB_FILE = ".gitlab-ci.yml";

export function detectCiService(root: string, snapshot: Snapshot): CiService {
  if (snapshot.paths.some((path) => path.startsWith(".github/workflows/"))) return "github";
  const isOnGitlab = snapshot.has(GITLAB_FILE) || tryGit(root, ["config", "remote.origin.url"])?.includes("gitlab");
  return isOnGitlab ? "gitlab" : "github";
}

/** A job in a stage that the pipeline lacks makes the whole pipeline invalid. */
function stageIn(pipeline: string): string {
  const { data } = readYaml(GITLAB_FILE, pipeline);
  const declared = valueAt(data, "stages");
  // An included file may list the stages. `.pre` is in every pipeline.
  if (declared === undefined) return valueAt(data, "include") === undefined ? "test" : ".pre";
  const stages = stringsOf(declared).filter((stage) => !stage.startsWith("."));
  return stages.includes("test") ? "test" : (stages[0] ?? ".pre");
}

function includeInPipeline(root: string, file: string): Step {
  const path = join(root, GITLAB_FILE);
  const text = readOwnFile(path) ?? "";
  const { contents, errors } = parseDocument(text, { logLevel: "silent" });
  const entry = `- local: ${file}`;
  let extended: string | undefined;
  if (errors.length === 0 && isMap(contents) && !contents.flow) {
    if (!contents.has("include")) extended = insertLines(text, text.length, ["", "include:", `  ${entry}`]);
    else if (isSeq(contents.get("include"))) extended = insertInYaml(text, ["include"], [entry]);
  }
  return extended === undefined
    ? { does: "keep", path, note: `yours; add \`${entry}\` to its \`include\` list` }
    : { does: "extend", path, text: extended, note: `includes ${file}` };
}

/** `source` is what npm should install. With none, the file has a blank to fill in: we never guess at a name. */
export function planWorkflow(root: string, snapshot: Snapshot, service: CiService, source: string | undefined): Step[] {
  const folder = service === "github" ? /^\.github\/workflows\// : /^\.gitlab/;
  const [auditing, gating] = (["audit", "gate"] as const).map((command) =>
    snapshot.paths.find((path) => folder.test(path) && runsCrucible(snapshot.read(path) ?? "", command)),
  );
  if (gating) return [{ does: "keep", path: join(root, gating), note: "already runs crucible" }];
  const job: Job = { name: auditing ? "crucible-gate" : "crucible", source, audits: !auditing };
  const purpose = `${job.audits ? "audits each push and " : ""}gates each ${service === "github" ? "pull" : "merge"} request`;
  const note = source ? purpose : `${purpose}; first write crucible's git URL at CRUCIBLE_SOURCE in this file`;
  if (service === "github")
    return [createUnlessPresent(join(root, `.github/workflows/${job.name}.yml`), githubWorkflow(job), note)];
  if (!snapshot.has(GITLAB_FILE)) return [createUnlessPresent(join(root, GITLAB_FILE), gitlabJob(job, "test"), note)];
  const [file, pipeline] = [`.gitlab/${job.name}.yml`, snapshot.read(GITLAB_FILE) ?? ""];
  const own = createUnlessPresent(join(root, file), gitlabJob(job, stageIn(pipeline)), note);
  return pipeline.includes(file) || own.does !== "create" ? [own] : [own, includeInPipeline(root, file)];
}
