import type { Report } from "../core/findings/report.js";
import { printableJson } from "./escape.js";

export function render(report: Report): string {
  return printableJson(report);
}
