import { expect, it } from "vitest";
import { follow, WORKFLOW } from "./support.js";

const RUN = "for m in a b; do X=$m make t && just t | tee log; done; tox -- -k 'a or b'; npm test -- -t '(a' src/{a,b}";
const FILES = {
  [WORKFLOW]: {
    on: { workflow_call: { inputs: { a: { default: 1 } } }, push: {} },
    jobs: {
      a: {
        strategy: { matrix: { m: [1], include: [{ m: 2 }], exclude: [{ m: 3 }] } },
        env: { A: "${{ matrix.m }}" },
        steps: [
          { run: RUN, if: "always()", shell: "bash" },
          { uses: "nick-fields/retry@v3", with: { command: "cargo t" } },
        ],
      },
      b: { needs: ["a"], uses: "./.github/workflows/other.yml", with: { a: 1 } },
    },
  },
  ".gitlab-ci.yml": {
    include: [{ local: "a.yml" }],
    ".t": { script: ["go test ./..."], variables: { A: { value: "$B" } } },
    a: { extends: [".t"], rules: [{ allow_failure: { exit_codes: [1] } }], parallel: { matrix: [{ B: [1] }] } },
  },
  ".circleci/config.yml": {
    commands: {
      c: {
        parameters: { p: { default: 1 } },
        steps: [{ when: { condition: { equal: [1, 1] }, steps: [{ run: "pytest" }] } }],
      },
    },
    jobs: { a: { docker: [{ environment: { A: 1 } }], steps: [{ c: { p: 2 } }, { run: { command: "jest" } }] } },
    workflows: { w: { jobs: [{ a: { matrix: { parameters: { p: [1] } } } }] } },
  },
  "package.json": { workspaces: ["p/*"], scripts: { test: "vitest --project a" } },
};
const TEXTS = {
  Makefile:
    "A := $(if $(B),a,b)\nifeq ($(A),b)\ndefine d\npytest -m $(1)\nendef\nendif\nt: export C = 1\nt:\n\t-$(call d,$(A:b=c))\n",
  justfile: 'a := env("A", "b")\nt x="1": (u x)\n  pytest {{a}}\nu *y:\n  #!/bin/sh -e\n  go test {{y}}\n',
  "tox.ini":
    "[tox]\nenvlist = py{1,2}\n[testenv]\nsetenv = A={env:B:c}\ncommands =\n  py1: pytest {posargs:{[tox]envlist}}\n",
};
const asText = (files) => Object.fromEntries(Object.entries(files).map(([path, data]) => [path, JSON.stringify(data)]));

/** Each copy of the value in which one part is replaced by something of another shape. */
function* damaged(value) {
  yield* [null, 7, "${{ (", [null], { a: null }];
  if (typeof value !== "object" || value === null) return;
  for (const key of Object.keys(value)) {
    for (const part of damaged(value[key])) yield Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part });
  }
}

/** Whether the run of an untouched workflow is still found. */
async function survives(changes) {
  const other = { ".github/workflows/z.yml": "jobs: { z: { steps: [run: mocha] } }" };
  return (await follow({ ...asText(FILES), ...TEXTS, ...other, ...changes })).commands.includes("mocha");
}

it.each(Object.keys(FILES))("goes on when any value of %s has the wrong shape", async (path) => {
  for (const data of damaged(FILES[path])) expect(await survives(asText({ [path]: data }))).toBe(true);
});

it.each(Object.keys(TEXTS))("goes on when %s lacks any one character", async (path) => {
  const text = TEXTS[path];
  for (let at = 0; at < text.length; at++)
    expect(await survives({ [path]: text.slice(0, at) + text.slice(at + 1) })).toBe(true);
});

it("goes on when a script is cut short anywhere", async () => {
  for (let at = 0; at < RUN.length; at++) {
    expect(await survives(asText({ [WORKFLOW]: { jobs: { a: { steps: [{ run: RUN.slice(0, at) }] } } } }))).toBe(true);
  }
});
