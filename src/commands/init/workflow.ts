import { join } from "node:path";
import { stringify } from "yaml";
import { source } from "../../core/base/source.js";
import type { Snapshot } from "../../core/model/snapshot.js";
import { tryGit } from "../../repo/git/run.js";
import { runsCrucible } from "./runs-crucible.js";
import { createUnlessPresent, type Step } from "./step.js";

export type CiService = "github" | "gitlab";

const GITLAB_FILE = ".gitlab-ci.yml";
const GITLAB_INCLUDE = ".gitlab/crucible.yml";
const INSTALL =
  'npm install --global --install-links "${CRUCIBLE_SOURCE:?set it to the git URL or tarball of crucible}"';

function scalar(text: string): string {
  return stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd();
}

function githubWorkflow(spec: string | undefined): string {
  return source`
    name: crucible
    on: [push, pull_request]
    permissions:
      contents: read
    jobs:
      audit:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v4
          - uses: actions/setup-node@v4
            with:
              node-version: 22
          - run: ${INSTALL}
            env:
              CRUCIBLE_SOURCE: ${scalar(spec ?? "${{ vars.CRUCIBLE_SOURCE }}")}
          - run: crucible audit --format github
          - if: \${{ !cancelled() }}
            run: crucible audit --format markdown >> "$GITHUB_STEP_SUMMARY"
  `;
}

function gitlabJob(spec: string | undefined): string {
  const job = source`
    crucible:
      image: node:22
      inherit:
        default: false
      script:
        - ${INSTALL}
        - crucible audit
      after_script:
        - crucible audit --format gitlab --output gl-code-quality-report.json
      artifacts:
        when: always
        reports:
          codequality: gl-code-quality-report.json
  `;
  return spec === undefined ? job : `${job}  variables:\n    CRUCIBLE_SOURCE: ${scalar(spec)}\n`;
}

export function detectCiService(root: string, snapshot: Snapshot): CiService {
  if (snapshot.paths.some((path) => path.startsWith(".github/workflows/"))) return "github";
  const isOnGitlab = snapshot.has(GITLAB_FILE) || tryGit(root, ["config", "remote.origin.url"])?.includes("gitlab");
  return isOnGitlab ? "gitlab" : "github";
}

/** `spec` is what npm should install. With none, the workflow asks a CI variable rather than guess at a name. */
export function planWorkflow(root: string, snapshot: Snapshot, service: CiService, spec: string | undefined): Step {
  const folder = service === "github" ? /^\.github\/workflows\// : /^\.gitlab/;
  const present = snapshot.paths.find((path) => folder.test(path) && runsCrucible(snapshot.read(path) ?? ""));
  if (present) return { does: "keep", path: join(root, present), note: "already runs crucible" };
  const note = `audits each push${spec ? "" : "; set the CI variable CRUCIBLE_SOURCE to crucible's git URL"}`;
  if (service === "github") {
    return createUnlessPresent(join(root, ".github/workflows/crucible.yml"), githubWorkflow(spec), note);
  }
  if (!snapshot.has(GITLAB_FILE)) return createUnlessPresent(join(root, GITLAB_FILE), gitlabJob(spec), note);
  const including = `${note}; add \`include: ${GITLAB_INCLUDE}\` to ${GITLAB_FILE}`;
  return createUnlessPresent(join(root, GITLAB_INCLUDE), gitlabJob(spec), including);
}
