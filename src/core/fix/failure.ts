/** What a runner said of a failure, cut down to the lines that show the values. */

const MAX_LINES = 6;
const MAX_WIDTH = 200;
/** What Go and Rust print around any test, and the frames of a stack. */
const NOISE =
  /^(=== |--- |FAIL$|FAILED|PASS$|running \d+ test|test .* \.\.\. |test result: |failures:$|---- .* ----$|note: run with|thread .* panicked at|Error Trace:|Test:|Diff:|at .*:\d+|[\w:]+$)/;

export function valuesIn(output: string): string[] {
  const lines = output.split("\n").map((line) => line.replace(/\s+/g, " ").trim().slice(0, MAX_WIDTH).toWellFormed());
  return lines.filter((line) => line !== "" && !NOISE.test(line)).slice(0, MAX_LINES);
}
