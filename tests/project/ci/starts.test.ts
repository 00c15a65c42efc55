import { describe, expect, it } from "vitest";
import { memorySnapshot } from "../../../src/repo/snapshot/memory.js";
import { readStarts } from "../../../src/shell/starts.js";

const workflow = (command: string, shared = ""): string => `on: push
${shared}
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - run: mystery
  unit:
    runs-on: ubuntu-latest
    steps:
      - run: |
          cd .
          ${command}
`;

function programsOf(text: string, language?: string): string[] {
  return readStarts(memorySnapshot({ ".github/workflows/ci.yml": text }), language).map(({ program }) => program);
}

describe("the programs that CI starts", () => {
  it("are sought only in the jobs that name a runner of the language", () => {
    expect(programsOf(workflow("jest"), "javascript")).toEqual(["jest"]);
  });

  it("are sought in every job when the workflow's own variable names a runner", () => {
    expect(programsOf(workflow("$RUN", "env: { RUN: jest }"), "javascript")).toEqual(["mystery", "jest"]);
  });

  it("are sought in every job when no language is given", () => {
    expect(programsOf(workflow("jest"))).toEqual(["mystery", "jest"]);
  });
});
