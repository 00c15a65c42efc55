import { createHash } from "node:crypto";
import { directoryOf } from "../../core/base/paths.js";
import type { PatternScore, Report, Scorecard, Section } from "../../core/findings/report.js";
import { markup, visible } from "../escape.js";
import type { View } from "../formats.js";
import { framer } from "../frame.js";
import * as words from "../wording.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import { type Tile, treemap } from "./treemap.js";

const FRAME_WIDTH = 160;

function list(lines: string[]): string {
  return lines.length === 0 ? "" : `<ul>${lines.map((line) => `<li>${markup(line)}</li>`).join("")}</ul>`;
}

function drawSection({ title, table, lines = [], prominent }: Section): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${markup(cell)}</${tag}>`).join("")}</tr>`;
  const grid =
    table && `<table>${row("th", table.columns)}${table.rows.map((cells) => row("td", cells)).join("")}</table>`;
  return `<section${prominent ? ' class="prominent"' : ""}><h2>${markup(title)}</h2>${grid ?? ""}${list(lines)}</section>`;
}

function drawPattern(pattern: PatternScore): string {
  const { name, rules, status, shown } = pattern;
  const gaps = words.patternUnexamined(pattern);
  return `<button class="card" data-label="${name}" data-rules="${rules.join(" ")}"${shown === 0 ? " disabled" : ""}>
<span>${name}</span><b class="${status === "found" && shown === 0 ? "accepted" : status}">${words.patternResult(pattern)}</b>
<small>${markup(words.patternExamined(pattern) || "nothing")} examined${gaps && `. Not examined: ${markup(gaps)}`}</small></button>`;
}

function drawTile({ path, tests, weak, deep, x, y, width, height }: Tile): string {
  const label = markup(`${path || "."}${deep ? "/**" : ""}`);
  const share = `${words.figure(weak)} of ${words.figure(tests)} weak`;
  // The root makes a small share visible: one weak test in ten is already worth a look.
  const sizes = { left: x, top: y, width, height, "--heat": 100 * Math.sqrt(weak / tests) };
  const style = Object.entries(sizes).map(([key, value]) => `${key}:${value.toFixed(2)}%`);
  return `<button data-label="${label}" data-path="${markup(path)}" data-deep="${deep}" title="${label}: ${share}" style="${style.join(";")}"><span>${share}</span><b>${label.replaceAll("/", "/<wbr>")}</b></button>`;
}

function drawScorecard(scorecard: Scorecard): string {
  const { declared, run, canFail, unknown } = scorecard.tests;
  const figures = Object.entries({
    "tests declared": declared,
    "of them run": run,
    [`can fail on a wrong value (${words.percent(canFail, declared)})`]: canFail,
    "could not be judged": unknown,
  }).map(([label, value]) => `<div class="card figure"><b>${words.figure(value)}</b><small>${label}</small></div>`);
  return `<div class="cards">${figures.join("")}</div>
${words
  .realNumbers(scorecard)
  .slice(1)
  .map((line) => `<p class="soft">${markup(line)}</p>`)
  .join("")}
<h2>Scorecard</h2><div class="cards">${scorecard.patterns.map(drawPattern).join("")}</div>
<h2>Where the weak tests are</h2>
<p class="soft">A tile is a folder, sized by its tests. The redder it is, the more of them are weak. Choose one to see its findings.</p>
<div id="map">${treemap(scorecard.folders).map(drawTile).join("")}</div>`;
}

function findingsAsData({ findings }: Report, view: View): string {
  const frameOf = framer(view, FRAME_WIDTH);
  const prose = (text: string): string[] => words.splitCode(visible(text));
  const data = findings.map((finding) => ({
    rule: finding.rule,
    severity: finding.severity,
    place: visible(words.place(finding)),
    folder: visible(directoryOf(finding.file)),
    test: finding.test ? visible(words.titleOf(finding.test)) : "",
    frame: frameOf(finding).map(({ number, text, caret }) => [number, text, Number(caret !== undefined)]),
    message: prose(finding.message),
    evidence: words.evidenceLines(finding).map(prose),
    fix: prose(finding.fix),
  }));
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}

function drawFilters({ rules }: Report): string {
  const options = rules
    .filter(({ errors, warnings }) => errors + warnings > 0)
    .map(
      ({ id, errors, warnings }) =>
        `<option value="${markup(id)}">${markup(id)} (${words.figure(errors + warnings)})</option>`,
    );
  return `<div id="filters"><input id="search" type="search" placeholder="Filter by file, test or text" aria-label="Filter">
<select id="rule" aria-label="Rule"><option value="">All rules</option>${options.join("")}</select>
<select id="severity" aria-label="Severity"><option value="">Errors and warnings</option><option>error</option><option>warning</option></select>
<button id="clear" hidden></button><span id="count" class="soft" role="status"></span></div>`;
}

/** One file that loads nothing. Its policy lets only our own script run. */
export function render(report: Report, view: View): string {
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const sections = [...words.indexSections(report), ...words.closingSections(report)];
  const verdict = markup(words.verdictLine(report));
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>crucible: ${verdict}</title><style>${STYLE}</style></head><body>
<span class="soft">crucible ${markup(view.version)}${report.findings.length === 0 ? "" : ' · <a href="#findings">go to the findings</a>'}</span><h1 class="${report.unchanged ? "pass" : report.verdict}">${verdict}</h1>
${sections
  .filter(({ prominent }) => prominent)
  .map(drawSection)
  .join("")}
${report.scorecard ? drawScorecard(report.scorecard) : ""}
<div class="columns">${sections
    .filter(({ prominent }) => !prominent)
    .map(drawSection)
    .join("")}</div>
<section id="findings"${report.findings.length === 0 ? " hidden" : ""}><h2>Findings</h2>${drawFilters(report)}
<noscript>The list of findings needs JavaScript.</noscript><div id="list"></div><button id="more" hidden>Show more</button></section>
<script id="data" type="application/json">${findingsAsData(report, view)}</script>
<script>${SCRIPT}</script></body></html>
`;
}
