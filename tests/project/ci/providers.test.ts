import { describe, expect, it } from "vitest";
import { UNRESOLVED } from "../../../src/core/model/ci.js";
import { follow, script, source, WORKFLOW, workflow } from "./support.js";

const job = (body, head = "") => ({
  [WORKFLOW]: `on: push\n${head}\njobs:\n  test:\n    ${body.trimEnd().replaceAll("\n", "\n    ")}\n`,
});
const steps = (...list) =>
  job(`steps:\n${list.map((step) => `  - ${step.trimEnd().replaceAll("\n", "\n    ")}`).join("\n")}`);

describe("GitHub Actions", () => {
  it.each([
    ["", "pipe", "strict"],
    ["shell: sh", "pipe", "strict"],
    ["shell: bash", "strict", "strict"],
    ["shell: bash {0}", "pipe", "sequence"],
    ["shell: bash -el {0}", "pipe", "strict"],
    ["shell: pwsh", "strict", "sequence"],
  ])("with %j, a pipe is %s and a line before another is %s", async (shell, pipe, line) => {
    expect((await follow(workflow(script("pytest | tee log", shell)))).statuses).toEqual([pipe]);
    expect((await follow(workflow(script("pytest\npython -m build", shell)))).statuses).toEqual([line]);
  });

  it("scopes variables to their workflow, job and step, and GITHUB_ENV to later steps", async () => {
    const body = source`
      env: { B: "\${{ env.A }}2", S: "\${{ secrets.S }}" }
      steps:
        - run: echo "D=4" >> "$GITHUB_ENV"; pytest -q
          env: { C: 3 }
        - run: pytest
    `;
    const { values } = await follow(job(body, "env: { A: 1 }"));
    expect(["B", "C", "D", "S"].map(values)).toEqual([
      ["12", "12"],
      ["3", undefined],
      [undefined, "4"],
      [UNRESOLVED, UNRESOLVED],
    ]);
  });

  it("excludes legs partially and first, then extends or adds legs", async () => {
    const body = source`
      strategy:
        matrix:
          suite: [{ name: a }, { name: b }]
          level: [1, 2]
          exclude: [{ suite: { name: b } }]
          include: [{ level: 2, extra: -x }, { level: 3, suite: { name: c } }]
      steps:
        - run: pytest -m \${{ matrix.suite.name }}\${{ matrix.level }} \${{ matrix.extra }}
    `;
    expect((await follow(job(body))).commands).toEqual(["pytest -m a1", "pytest -m a2 -x", "pytest -m c3"]);
  });

  it.each([
    ["false", 0],
    ["${{ 1 == 2 || !true }}", 0],
    ["github.ref == 'x' && false", 0],
    ["contains(fromJSON('[\"a\"]'), 'b')", 0],
    ["startsWith(format('{0}x', 'A'), 'ax')", 1],
    ["github.event_name == 'push'", 1],
    ["always()", 1],
  ])("runs a step under `if: %s` %i times", async (condition, count) => {
    expect((await follow(workflow(`run: pytest\nif: ${condition}`))).runs).toHaveLength(count);
  });

  it.each([
    ["if: steps.t.outcome == 'failure'\nrun: exit 1", "strict"],
    ['run: test "${{ steps.t.outcome }}" = success', "strict"],
    ["if: steps.t.conclusion == 'failure'\nrun: exit 1", "setting"],
    ['run: echo "${{ steps.t.outcome }}"', "setting"],
    ["uses: dorny/test-reporter@v1", "strict"],
    ["uses: dorny/test-reporter@v1\nwith: { fail-on-error: false }", "setting"],
  ])("after continue-on-error, %j leaves the run %s", async (later, status) => {
    expect((await follow(steps("id: t\nrun: pytest\ncontinue-on-error: true", later))).statuses).toEqual([status]);
  });

  it("reads continue-on-error given as the text false as off", async () => {
    expect((await follow(workflow("run: pytest\ncontinue-on-error: ${{ 'false' }}"))).statuses).toEqual(["strict"]);
  });

  it("lets a job that publishes the reports judge them", async () => {
    const text =
      "jobs:\n  a: { steps: [run: pytest || true] }\n  b: { needs: a, steps: [uses: dorny/test-reporter@v1] }\n";
    expect((await follow({ [WORKFLOW]: text })).statuses).toEqual(["strict"]);
  });

  it("follows a status that is handed to a later step", async () => {
    const first = 'id: t\nrun: pytest || echo "failed=1" >> $GITHUB_OUTPUT';
    expect((await follow(steps(first, "if: steps.t.outputs.failed\nrun: exit 1"))).statuses).toEqual(["strict"]);
    expect((await follow(steps(first, "run: echo done"))).statuses).toEqual(["handler"]);
  });

  it("gives a called workflow its inputs, and not the caller's variables", async () => {
    const { commands, values } = await follow({
      ...job("uses: ./.github/workflows/called.yml\nwith: { mark: slow }", "env: { A: 1 }"),
      ".github/workflows/called.yml": source`
        on: { workflow_call: { inputs: { mark: {}, flag: { default: -q } } } }
        jobs: { inner: { steps: [{ run: "pytest -m \${{ inputs.mark }} \${{ inputs.flag }}" }] } }
      `,
    });
    expect([commands, values("A")]).toEqual([["pytest -m slow -q"], [undefined]]);
  });

  it("follows composite actions, parallel steps and actions that run a command", async () => {
    const { commands } = await follow({
      ...steps(
        "uses: $/act\nwith: { mark: a }",
        "parallel: [{ run: pytest -m b }]",
        "uses: nick-fields/retry@v3\nwith: { command: pytest -m c }",
      ),
      "act/action.yml": 'runs: { using: composite, steps: [{ run: "pytest -m ${{ inputs.mark }}", shell: bash }] }',
    });
    expect(commands).toEqual(["pytest -m a", "pytest -m b", "pytest -m c"]);
  });

  it("finds the repository where it was checked out", async () => {
    const { commands } = await follow({
      ...steps("uses: actions/checkout@v4\nwith: { path: own }", "run: npm test\nworking-directory: own/web"),
      "web/package.json": '{ "scripts": { "test": "jest" } }',
    });
    expect(commands).toEqual(["jest"]);
  });

  it("reads a workflow saved with a byte order mark and CRLF alike", async () => {
    const text = workflow(script("echo a\npytest || true"))[WORKFLOW];
    expect((await follow({ [WORKFLOW]: `\uFEFF${text.replaceAll("\n", "\r\n")}` })).places).toEqual([`${WORKFLOW}:9`]);
  });
});

describe("GitLab CI", () => {
  const run = (text, others = {}) => follow({ ".gitlab-ci.yml": text, ...others });

  it.each([
    ["script: pytest | tee log", "strict"],
    ["script: [pytest, echo x]", "strict"],
    ["script: pytest, allow_failure: true", "setting"],
    ["script: pytest, allow_failure: { exit_codes: [137] }", "strict"],
    ["script: pytest, allow_failure: { exit_codes: 1 }", "setting"],
    ["script: pytest, when: manual", "setting"],
    ["script: pytest, when: manual, allow_failure: false", "strict"],
    ["script: pytest, rules: [{ when: manual }]", "strict"],
    ["script: pytest, rules: [{ if: $A, allow_failure: true }]", "setting"],
    ["script: pytest, rules: [{ if: $A, allow_failure: true }, { when: always }]", "strict"],
    ["script: echo, after_script: pytest", "setting"],
  ])("a job with %j is %s", async (keys, status) => {
    expect((await run(`unit: { ${keys} }`)).statuses).toEqual([status]);
  });

  it("merges maps and replaces lists through includes and templates, and expands the matrix", async () => {
    const main = source`
      include: { local: /ci/base.yml }
      variables: { A: global, B: global }
      unit:
        extends: [.first, .second]
        parallel: { matrix: [{ MARK: [x, y] }] }
    `;
    const base = source`
      .first: { script: [pytest -m first], variables: { A: first } }
      .second: { script: [[echo], !reference [.shared, script]], variables: { C: $A-$B } }
      .shared: { script: [pytest -m $MARK] }
    `;
    const { commands, values } = await run(main, { "ci/base.yml": base });
    expect([commands, values("C")[0]]).toEqual([["pytest -m x", "pytest -m y"], "first-global"]);
  });
});

describe("CircleCI", () => {
  it("follows commands, parameters, the matrix, conditions and BASH_ENV", async () => {
    const config = source`
      version: 2.1
      commands:
        check:
          parameters: { mark: { type: string }, soft: { type: boolean, default: false } }
          steps:
            - when: { condition: << parameters.soft >>, steps: [run: pytest || true] }
            - run: { command: pytest -m << parameters.mark >> | tee log }
      jobs:
        unit:
          parameters: { mark: { type: string } }
          steps:
            - run: echo 'export A=1' >> $BASH_ENV
            - check: { mark: << parameters.mark >> }
        unused: { steps: [run: jest] }
      workflows:
        main:
          jobs:
            - unit: { matrix: { parameters: { mark: [a, b, c] }, exclude: [mark: c] } }
    `;
    const { commands, statuses, values } = await follow({ ".circleci/config.yml": config });
    expect([commands, statuses, values("A")]).toEqual([
      ["pytest -m a", "pytest -m b"],
      ["strict", "strict"],
      ["1", "1"],
    ]);
  });
});

describe("what cannot be followed", () => {
  it.each([
    [{ Jenkinsfile: "" }, undefined],
    [{ [WORKFLOW]: "jobs: [" }, undefined],
    [job("uses: acme/ci/.github/workflows/go.yml@v1"), undefined],
    [{ ".gitlab-ci.yml": "include: [{ project: acme/ci, file: go.yml }]" }, undefined],
    [{ ".circleci/config.yml": "workflows: { main: { jobs: [node/test] } }" }, undefined],
    [workflow("run: ${{ needs.plan.outputs.command }}"), undefined],
    [workflow("run: make test"), undefined],
    [workflow("uses: acme/run-tests@v1"), undefined],
    [workflow("run: nox -s unit"), ["python"]],
    [workflow("run: docker compose run app pytest"), ["python"]],
    [{ ...workflow("run: docker build ."), Dockerfile: "RUN go test ./..." }, ["go"]],
    [{ ...workflow("run: python ci.py"), "ci.py": "import subprocess\nsubprocess.run(['pytest'])" }, ["python"]],
    [workflow(script("ssh builder bash <<EOF\ngo test ./...\nEOF")), ["go"]],
    [workflow("run: cargo xtask ci"), ["rust"]],
  ])("%j is unknown", async (files, languages) => {
    const { ci } = await follow(files);
    expect([ci.blindSpots.map((spot) => spot.languages), ci.unknown.length]).toEqual([[languages], 1]);
  });

  it.each([
    job("uses: acme/ci/.github/workflows/codeql.yml@v1"),
    workflow("run: pip install pytest && ruff check tests"),
    workflow("run: docker run -d postgres:latest"),
    { ...workflow("run: python notes.py"), "notes.py": "print('notes')" },
  ])("%j runs no tests", async (files) => {
    expect((await follow(files)).ci.blindSpots).toEqual([]);
  });
});
