import { JOINT, NUMBER } from "./overview.js";

/**
 * Runs in the page. The address holds the whole view: a control only changes the address, and everything is drawn from
 * it. Only a page of findings is built at a time, and only from text nodes.
 */

const ELEMENTS = `
const byId = (id) => document.getElementById(id);
const { findings, folders, files } = JSON.parse(byId("data").textContent);
const figure = (value) => value.toLocaleString("en");

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const text = (plain) => plain.split(${NUMBER}).map((part, index) => (index % 2 ? make("span", "n", part) : part));
const path = (plain) => plain.split(${JOINT}).flatMap((part) => [...text(part), make("wbr")]);
const prose = (parts) => parts.flatMap((part, index) => (index % 2 ? make("code", "", ...text(part)) : text(part)));
`;

const ADDRESS = `
const FILTERS = ["q", "rule", "severity", "path", "pattern", "cause", "change"];
let view = {};

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([...FILTERS, "rows", "at"].map((key) => [key, given.get(key) ?? ""]));
}

function addressWith(changes) {
  return "#" + new URLSearchParams(Object.entries({ ...view, ...changes }).filter(([, value]) => value));
}

function link(changes, ...children) {
  return Object.assign(make("a", "", ...children), { href: addressWith(changes) });
}
`;

const MATCHING = String.raw`
const searchable = (plain) => plain.normalize().toLowerCase().replaceAll("\u203a", ">").replaceAll("\x60", "");
const isWithin = (file, folder) => !folder || file === folder || file.startsWith(folder + "/");

function wordsOf(finding) {
  const { severity, rule, change, file, at, test, frame, message, evidence, fix } = finding;
  const code = frame.map(([number, line]) => number + " " + line);
  const sentences = [message, ...evidence, ["Fix: ", ...fix]].map((parts) => parts.join(""));
  return (finding.words ??= searchable([severity, rule, change, file + at, test, ...code, ...sentences].join(" ")));
}

function searched() {
  const words = searchable(view.q).split(/\s+/).filter(Boolean);
  return findings.filter((finding) => words.every((word) => wordsOf(finding).includes(word)));
}

/** A control counts what each of its choices would show, so it leaves out its own filter. */
function filtered(candidates, except) {
  const keys = FILTERS.filter((key) => view[key] && key !== "q" && key !== except);
  return candidates.filter((finding) =>
    keys.every((key) => (key === "path" ? isWithin(finding.file, view.path) : finding[key] === view[key])));
}
`;

const FOLDERS = `
const ROWS = 10;
/** A folder with this share of so many findings says little, so its own rows stand in its place. */
const [CROWDED_SHARE, CROWDED_FINDINGS] = [0.75, 20];
const fileScores = new Map(files.map(([file, tests, weak]) => [file, { tests, weak }]));
const paths = new Set([...fileScores.keys(), ...findings.map(({ file }) => file)]);
const parentOf = (file) => file.slice(0, Math.max(0, file.lastIndexOf("/")));

/** A row for each file or folder directly in the folder. One that holds only one thing of interest stands for it. */
function rowsIn(folder, matching, crowd = Math.max(CROWDED_FINDINGS, matching.length * CROWDED_SHARE)) {
  const start = folder ? folder.length + 1 : 0;
  const nameOf = (file) => file.slice(start).split("/", 1)[0];
  const rows = new Map();
  for (const file of paths) {
    if (!isWithin(file, folder)) continue;
    const isFile = parentOf(file) === folder;
    const row = rows.get(nameOf(file)) ?? { path: isFile ? file : parentOf(file), isFile, error: 0, warning: 0, tests: 0, weak: 0 };
    while (!isWithin(file, row.path)) row.path = parentOf(row.path);
    rows.set(nameOf(file), Object.assign(row, isFile && fileScores.get(file)));
  }
  const total = { error: matching.filter(({ severity }) => severity === "error").length, tests: 0, weak: 0 };
  total.warning = matching.length - total.error;
  for (const { file, severity } of matching) rows.get(nameOf(file))[severity]++;
  for (const [inner, tests, weak] of folders) {
    if (!isWithin(inner, folder)) continue;
    const row = rows.get(nameOf(inner));
    for (const sum of row && isWithin(inner, row.path) ? [row, total] : [total]) {
      sum.tests += tests;
      sum.weak += weak;
    }
  }
  const isCrowded = ({ isFile, error, warning }) => !isFile && error + warning >= crowd;
  const opened = [...rows.values()].flatMap((row) =>
    isCrowded(row) ? rowsIn(row.path, matching.filter(({ file }) => isWithin(file, row.path)), crowd).ranked : row);
  const ranked = opened.sort((a, b) => b.error - a.error || b.weak - a.weak || b.warning - a.warning);
  return { ranked, total, start };
}

function drawRow(name, row, target) {
  const counted = (severity) =>
    row[severity] && target !== undefined
      ? link({ path: target, severity, at: "findings" }, figure(row[severity]))
      : figure(row[severity]);
  const scores = [row.weak, row.tests].map((value) => (folders.length ? figure(value) : "–"));
  const cells = [counted("error"), counted("warning"), ...scores].map((cell) => make("td", "number", cell));
  return make("tr", "", make("td", "words", name), ...cells);
}

function drawFolders(candidates) {
  const folder = paths.has(view.path) ? parentOf(view.path) : view.path;
  const parts = folder ? folder.split("/") : [];
  const steps = ["All folders", ...parts].map((name, depth) =>
    depth === parts.length
      ? make("b", "", ...path(name))
      : link({ path: parts.slice(0, depth).join("/"), rows: "", at: "folders" }, ...path(name)));
  byId("trail").replaceChildren(...steps.flatMap((step, depth) => (depth ? [" / ", step] : [step])));
  byId("narrowed").hidden = !FILTERS.some((key) => key !== "path" && view[key]);

  const { ranked, total, start } = rowsIn(folder, filtered(candidates, "path").filter(({ file }) => isWithin(file, folder)));
  const shown = view.rows === "all" ? ranked : ranked.slice(0, ROWS);
  const rest = { ...total };
  const body = document.createDocumentFragment();
  for (const row of shown) {
    for (const key in rest) rest[key] -= row[key];
    const target = row.isFile ? { path: row.path, at: "findings" } : { path: row.path, rows: "", at: "folders" };
    body.append(drawRow(link(target, ...path(row.path.slice(start) + (row.isFile ? "" : "/"))), row, row.path));
  }
  if (Object.values(rest).some(Boolean)) body.append(drawRow(make("span", "soft", "everything else"), rest));
  byId("rows").replaceChildren(body);
  byId("total").replaceChildren(drawRow("total", total, folder));
  Object.assign(byId("all-rows"), {
    hidden: ranked.length <= ROWS,
    href: addressWith({ rows: view.rows === "all" ? "" : "all", at: "folders" }),
    textContent: view.rows === "all" ? "Show only the worst" : "Show all " + figure(ranked.length) + " rows",
  });
}
`;

const FINDINGS = `
const PAGE = 50;
let matching = [];

function drawFinding({ severity, rule, change, file, at, test, frame, message, evidence, fix }) {
  const lines = frame.map(([number, line, marked]) =>
    make("div", marked ? "marked" : "", make("i", "", number), make("span", "", ...text(line))));
  const article = make("article", "",
    make("div", "label", make("b", severity, severity), " ", make("span", "", rule), " ", change ? make("mark", "", change) : "",
      " ", make("span", "place", ...path(file + at))),
    test ? make("h3", "", ...path(test)) : "",
    lines.length ? make("pre", "", ...lines) : "",
    make("p", "", ...prose(message)),
    evidence.length ? make("ul", "soft", ...evidence.map((line) => make("li", "", ...prose(line)))) : "",
    make("p", "fix", make("b", "", "Fix: "), ...prose(fix)));
  article.tabIndex = -1;
  return article;
}

function showMore() {
  const from = byId("list").childElementCount;
  const added = matching.slice(from, from + PAGE).map(drawFinding);
  const left = matching.length - from - added.length;
  byId("list").append(...added);
  Object.assign(byId("more"), { hidden: left === 0, textContent: "Show more (" + figure(left) + " left)" });
  return added[0];
}

function drawChoices(key, all, candidates) {
  const counts = new Map([...new Set(findings.map((finding) => finding[key]))].sort().map((value) => [value, 0]));
  // An address may name a choice that this report does not have.
  if (view[key]) counts.set(view[key], 0);
  const open = filtered(candidates, key);
  for (const finding of open) counts.set(finding[key], counts.get(finding[key]) + 1);
  const choices = [["", open.length], ...counts];
  byId(key).replaceChildren(...choices.map(([value, count]) => new Option((value || all) + " (" + figure(count) + ")", value)));
  byId(key).value = view[key];
}

function drawFindings(candidates) {
  matching = filtered(candidates);
  if (byId("search").value !== view.q) byId("search").value = view.q;
  drawChoices("rule", "All rules", candidates);
  drawChoices("severity", "All levels", candidates);
  const chips = ["path", "pattern", "cause", "change"].filter((key) => view[key]).map((key) => {
    const chip = link({ [key]: "", at: "findings" }, ...path(key + ": " + view[key]), " ✕");
    chip.title = "Remove this filter";
    return chip;
  });
  byId("chips").replaceChildren(...chips);
  byId("clear").hidden = !FILTERS.some((key) => view[key]);
  byId("count").textContent = figure(matching.length) + " of " + figure(findings.length);
  byId("empty").hidden = matching.length > 0;
  byId("list").replaceChildren();
  showMore();
}
`;

const NAVIGATION = `
let drawn;
let isTyping = false;

function draw() {
  drawn = location.hash;
  view = readAddress();
  const candidates = searched();
  drawFolders(candidates);
  drawFindings(candidates);
}

/** Scrolls to the part that the address is about. A control that is in use keeps the focus. */
function arrive(keepsFocus) {
  const isFiltered = FILTERS.some((key) => view[key]);
  const part = view.at === "folders" ? byId("folders") : view.at === "findings" || isFiltered ? byId("findings") : document.body;
  part.scrollIntoView();
  if (!keepsFocus) part.querySelector("h1, h2").focus({ preventScroll: true });
}

/** The letters of one search make one step of the history. */
function change(key, value) {
  const address = addressWith({ [key]: value, at: "findings" });
  if (key === "q" && isTyping) location.replace(address);
  else location.hash = address;
  isTyping = key === "q";
  draw();
  arrive(true);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  if (location.hash === drawn) return;
  isTyping = false;
  draw();
  arrive();
});
// A link to the current address changes nothing, but the reader may have scrolled away.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && arrive());
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("search").addEventListener("input", ({ target }) => change("q", target.value));
for (const key of ["rule", "severity"]) byId(key).addEventListener("change", ({ target }) => change(key, target.value));
byId("more").addEventListener("click", () => showMore().focus({ preventScroll: true }));
draw();
if (location.hash) arrive();
`;

export const SCRIPT = [ELEMENTS, ADDRESS, MATCHING, FOLDERS, FINDINGS, NAVIGATION].join("");
