/** Runs in the page. It builds only the findings that are in view, and only from text nodes. */
export const SCRIPT = `
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const findings = JSON.parse(byId("data").textContent);
for (const finding of findings) {
  finding.words = [finding.place, finding.rule, finding.test, ...finding.message].join(" ").toLowerCase();
}
let matching = [];
let chosen;

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const prose = (parts) => parts.map((part, index) => (index % 2 ? make("code", "", part) : part));

function draw({ severity, rule, place, test, frame, message, evidence, fix }) {
  const lines = frame.map(([number, text, marked]) => make("div", marked ? "marked" : "", make("i", "", number), text));
  return make("article", "",
    make("header", "", make("b", severity, severity), rule, make("span", "place", place)),
    test ? make("h3", "", test) : "",
    lines.length ? make("pre", "", ...lines) : "",
    make("p", "", ...prose(message)),
    evidence.length ? make("ul", "soft", ...evidence.map((line) => make("li", "", ...prose(line)))) : "",
    make("p", "fix", make("b", "", "Fix: "), ...prose(fix)));
}

function showMore() {
  const from = byId("list").childElementCount;
  byId("list").append(...matching.slice(from, from + PAGE).map(draw));
  byId("more").hidden = matching.length <= from + PAGE;
}

function isChosen({ rule, folder }) {
  if (!chosen) return true;
  const { rules, path, deep } = chosen.dataset;
  if (rules) return rules.split(" ").includes(rule);
  return folder === path || (deep === "true" && folder.startsWith(path + "/"));
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\\s+/);
  const [rule, severity] = [byId("rule").value, byId("severity").value];
  matching = findings.filter((finding) =>
    (!rule || finding.rule === rule) && (!severity || finding.severity === severity) && isChosen(finding) &&
    words.every((word) => finding.words.includes(word)));
  byId("count").textContent = matching.length.toLocaleString("en") + " of " + findings.length.toLocaleString("en");
  byId("list").replaceChildren();
  showMore();
}

function choose(button) {
  chosen?.setAttribute("aria-pressed", "false");
  chosen = button === chosen ? undefined : button;
  chosen?.setAttribute("aria-pressed", "true");
  byId("clear").hidden = !chosen;
  byId("clear").textContent = chosen ? chosen.dataset.label + " ✕" : "";
  filter();
  if (chosen) byId("findings").scrollIntoView();
}

for (const button of document.querySelectorAll("[data-label]")) button.addEventListener("click", () => choose(button));
byId("clear").addEventListener("click", () => choose(undefined));
byId("filters").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
`;
