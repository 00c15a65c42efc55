import type { Program } from "oxc-parser";
import { UsageError } from "../../../core/base/errors.js";
import { isTypeScript, type Parser, syntaxError } from "./parsed.js";

function addOffsets(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const node = value as { range?: [number, number]; start?: number; end?: number };
  for (const [key, child] of Object.entries(node)) if (key !== "loc" && key !== "range") addOffsets(child);
  if (node.range) [node.start, node.end] = node.range;
}

/** The reference parser, an optional peer. */
export async function loadTypeScriptEstree(): Promise<Parser> {
  const { parse, TSError } = await import("@typescript-eslint/typescript-estree").catch(() => {
    throw new UsageError(
      '"parser": "typescript-estree" needs two packages: npm install -D @typescript-eslint/typescript-estree typescript',
    );
  });
  return (file, text) => {
    try {
      const filePath = isTypeScript(file) ? file : `${file}.tsx`;
      const jsx = filePath.endsWith("x");
      const program = parse(text, { filePath, jsx, range: true, comment: true, loggerFn: false });
      addOffsets(program.body);
      const comments = program.comments.map(({ range: [start, end] }) => ({ start, end }));
      return { program: program as unknown as Program, comments, damaged: [] };
    } catch (error) {
      if (error instanceof TSError) return syntaxError(text, error.index, error.message);
      throw error;
    }
  };
}
