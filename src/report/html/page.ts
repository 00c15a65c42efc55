import { createHash } from "node:crypto";
import type { Report } from "../../core/findings/report.js";
import { comparisonSection } from "../comparison.js";
import { markup } from "../escape.js";
import type { View } from "../formats.js";
import * as words from "../wording.js";
import { pageData } from "./data.js";
import { drawLeftOut, drawScorecard, drawSection, drawStart, findingsWith, text } from "./overview.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";

const FOLDERS = `<section id="folders"><h2 tabindex="-1">Worst folders and files</h2>
<p class="soft">A test is <dfn>weak</dfn> when it does not run, or when none of its checks can fail on a wrong value. Rows are ranked by errors, then by weak tests.</p>
<nav id="trail" aria-label="Folder"></nav><p id="narrowed" class="soft" hidden>Errors and warnings are counted with the filters below.</p>
<table><thead><tr><th class="words">name</th><th class="number">errors</th><th class="number">warnings</th><th class="number">weak</th><th class="number">tests</th></tr></thead>
<tbody id="rows"></tbody><tfoot id="total"></tfoot></table><p><a id="all-rows" hidden></a></p></section>`;

const FILTERS = `<form id="filters" role="search" autocomplete="off"><input id="search" type="search" placeholder="Search names, paths and code" aria-label="Search">
<select id="rule" aria-label="Rule"></select><select id="severity" aria-label="Severity"></select>
<div id="status"><span id="count" class="soft" role="status"></span><span id="chips"></span><a id="clear" href="${findingsWith()}" hidden>Clear all</a></div></form>`;

function drawFindings(report: Report): string {
  return `${FOLDERS}<section id="findings"><h2 tabindex="-1">Findings, worst first</h2>${drawLeftOut(report)}${FILTERS}
<noscript>The folders and the list of findings need JavaScript.</noscript><div id="list"></div>
<p id="empty" class="note" hidden>No finding matches these filters. <a href="${findingsWith()}">Clear all</a></p>
<button id="more" hidden></button></section>`;
}

function drawHead(report: Report, view: View): string {
  const [headline, details] = words.verdictParts(
    report,
    report.unknown.length === 1 ? "unknown place" : "unknown places",
  );
  const [repository, ...circumstances] = words.originPhrases(report, view.origin).map(text);
  const links = [...(repository ? [`<b>${repository}</b>`, ...circumstances] : []), `crucible ${markup(view.version)}`];
  const jumps = `<a href="#at=folders">Folders</a> <a href="${findingsWith()}">Findings</a>`;
  return `<header><p id="origin" class="soft">${links.join(" · ")}</p>
<h1 tabindex="-1" class="${report.unchanged ? "pass" : report.verdict}">${text(headline)}</h1>
<p id="tally" class="soft"><span>${text(details ?? "")}</span>${report.findings.length > 0 ? ` <span id="jumps">${jumps}</span>` : ""}</p></header>`;
}

function drawComparison(report: Report): string {
  const added = report.comparison?.added.length;
  const link = added ? `<p><a href="${findingsWith({ change: "new" })}">Show the new findings</a></p>` : "";
  return comparisonSection(report)
    .map((section) => drawSection(section, link))
    .join("");
}

/** One file that loads nothing. Its policy lets only our own script run. */
export function render(report: Report, view: View): string {
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const closing = (isProminent: boolean): string =>
    words
      .closingSections(report)
      .filter(({ prominent = false }) => prominent === isProminent)
      .map((section) => drawSection(section))
      .join("");
  const hasFindings = report.findings.length > 0;
  const title = [view.origin?.repository, words.verdictLine(report)].filter(Boolean).join(": ");
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; form-action 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>crucible: ${markup(title)}</title><style>${STYLE}</style></head><body>
${drawHead(report, view)}<main>${hasFindings ? "" : drawLeftOut(report)}${closing(true)}${drawStart(report, view)}${drawComparison(report)}
${report.scorecard ? drawScorecard(report.scorecard, report) : ""}
<div class="columns">${closing(false)}</div>
${hasFindings ? drawFindings(report) : ""}</main>
${hasFindings ? `<script id="data" type="application/json">${pageData(report, view)}</script>\n<script>${SCRIPT}</script>` : ""}</body></html>
`;
}
