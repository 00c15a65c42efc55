import { stringify } from "yaml";
import { source as text } from "../../core/base/source.js";

export interface Job {
  name: string;
  /** What npm installs. */
  source?: string;
  /** False where another job audits already, and only the gate is missing. */
  audits: boolean;
}

/** npm 12 installs from git or from a URL only when it is told to. Earlier versions ignore those options. */
const INSTALL =
  'npm install --global --install-links --allow-git=root --allow-remote=root "${CRUCIBLE_SOURCE:?write the git URL of crucible into this file}"';

function scalar(value = ""): string {
  return stringify(value, { lineWidth: 0, blockQuote: false }).trimEnd();
}

function indented(lines: string, spaces: number): string {
  return lines.replace(/^(?=.)/gm, " ".repeat(spaces));
}

export function githubWorkflow({ name, source, audits }: Job): string {
  const head = text`
    name: ${name}
    on:${audits ? "\n      push:" : ""}
      pull_request:
        # A label can waive a finding.
        types: [opened, synchronize, reopened, labeled, unlabeled]
    permissions:
      contents: read
    jobs:
      ${name}:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v7
            with:
              fetch-depth: 0
              persist-credentials: false
          - uses: actions/setup-node@v7
            with:
              node-version: 24
              package-manager-cache: false
          - name: Install crucible
            id: install
            run: ${INSTALL}
            env:
              # Keep this in the file. A pull request from a fork does not get the repository's variables.
              CRUCIBLE_SOURCE: ${scalar(source)}
  `;
  const step = (command: string, condition: string): string => text`
    - name: Run the ${command}
      if: \${{ !cancelled() && steps.install.outcome == 'success'${condition} }}
      run: |
        crucible ${command} --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ]
        crucible ${command} --format github
  `;
  return (
    head + indented((audits ? step("audit", "") : "") + step("gate", " && github.event_name == 'pull_request'"), 6)
  );
}

/** It has no `rules`, so it joins the pipelines that the project has, and starts no second one. */
export function gitlabJob({ name, source, audits }: Job, stage: string): string {
  const job = text`
    ${name}:
      stage: ${scalar(stage)}
      needs: []
      image: node:24
      inherit:
        default: false
      variables:
        GIT_DEPTH: 0
        CRUCIBLE_SOURCE: ${scalar(source)}
      script:
        - ${INSTALL}
        - status=0${audits ? "\n        - crucible audit || status=$?" : ""}
        - if [ -z "$CI_COMMIT_TAG" ] && [ "$CI_COMMIT_BRANCH" != "$CI_DEFAULT_BRANCH" ]; then crucible gate || status=$?; fi
        - exit "$status"
  `;
  const report = text`
    after_script:
      - crucible audit --format gitlab --output gl-code-quality-report.json
    artifacts:
      when: always
      reports:
        codequality: gl-code-quality-report.json
  `;
  return audits ? job + indented(report, 2) : job;
}
