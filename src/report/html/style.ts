export const STYLE = `
:root { color-scheme: light dark; --page: #f7f7f5; --card: #fff; --ink: #1c2024; --soft: #5d6670; --rule: #dde1e4;
  --red: #c0272d; --amber: #8a5b00; --green: #1a7541; --link: #1558b0; --code: #f0f2f4; --mark: #fdeceb; }
@media (prefers-color-scheme: dark) { :root { --page: #14171a; --card: #1d2125; --ink: #e7eaed; --soft: #9aa4ae;
  --rule: #333a41; --red: #ff8580; --amber: #e5b44c; --green: #62cc8d; --link: #8ab8ff; --code: #282d33; --mark: #4a2627; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; max-width: 1080px; padding: 24px 20px 40px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 6px 0 2px; font-size: 26px; line-height: 1.25; }
h2 { margin: 0; padding: 26px 0 10px; font-size: 17px; }
p { margin: 8px 0; }
header p { margin: 0; }
#origin b { color: var(--ink); }
#jumps { white-space: nowrap; word-spacing: 6px; }
#tally { display: flex; flex-wrap: wrap; gap: 0 14px; }
[tabindex="-1"]:focus:not(:focus-visible), h1:focus, h2:focus { outline: none; }
h2:focus-visible { text-decoration: underline; }
.n, #count { white-space: nowrap; }
code, pre, .place { font: 13px/1.55 ui-monospace, Menlo, Consolas, monospace; }
code { padding: 1px 4px; border-radius: 4px; background: var(--code); }
button, input, select { font: inherit; color: inherit; }
a { color: var(--link); text-decoration: none; }
a:hover, p a { text-decoration: underline; }
small, th, .soft, .place, .not-applicable { color: var(--soft); }
.fail, .nothing-examined, .found, .error, .worse { color: var(--red); }
.pass, .clean, .better, .fix b { color: var(--green); }
.warning, .accepted, .partly-examined, .not-examined, .prominent h2 { color: var(--amber); }
.card, .note, article, table, input, select, #more, #start ol, #chips a { border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }
.note { margin: 14px 0 8px; padding: 12px 16px; }
h2 + .note { margin-top: 0; }
.cards { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 10px; }
.card { display: flex; flex-direction: column; padding: 10px 14px; color: inherit; }
a.card:hover { border-color: var(--link); text-decoration: none; }
a.card > span { color: var(--link); }
.card b { font-size: 18px; }
.figure b { font-size: 28px; line-height: 1.25; }
.label { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 10px; }
mark { padding: 0 6px; border-radius: 4px; background: var(--mark); color: inherit; }
#start ol { margin: 0; padding: 0 16px 0 40px; }
#start li { padding: 10px 0; }
#start li + li { border-top: 1px solid var(--rule); }
#start li > a, #start li::marker { font-weight: 600; }
#start li p { margin: 2px 0 0; }
table { border-spacing: 0; padding: 6px 0; }
th, td { padding: 3px 14px; text-align: left; font-weight: normal; font-variant-numeric: tabular-nums; vertical-align: top; }
th, .number, .better, .worse { white-space: nowrap; }
.number { text-align: right; }
.columns { display: flex; flex-wrap: wrap; gap: 0 28px; }
.columns section { flex: 1 1 340px; min-width: 0; }
ul { margin: 8px 0; padding-left: 20px; }
h2 + ul { margin-top: 0; }
ul li { white-space: pre-wrap; }
#folders h2 + p { margin-top: 0; }
#folders table { width: 100%; margin-top: 8px; }
#folders td.words { width: 100%; }
#folders td { padding-block: 5px; border-top: 1px solid var(--rule); }
#total td { font-weight: 600; }
#findings { min-height: 100vh; }
#filters { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 8px; padding: 8px 0; background: var(--page); }
input, select, #more { min-width: 0; padding: 6px 10px; }
input { flex: 3 1 260px; font-size: 16px; }
select { flex: 1 1 150px; width: 0; }
#more { cursor: pointer; }
#status, #chips { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 10px; }
#status { flex-basis: 100%; }
#chips { display: contents; }
#chips a { padding: 1px 8px; }
article { margin-bottom: 10px; padding: 12px 16px; }
article h3 { margin: 4px 0 0; font-size: 15px; }
article p { margin: 6px 0 0; }
article .place { margin-left: auto; }
pre { margin: 8px 0; padding: 6px 0; border-radius: 6px; background: var(--code); white-space: pre-wrap; }
pre div { display: flex; padding-right: 10px; }
pre i { flex: none; min-width: 6ch; margin-right: 2ch; color: var(--soft); font-style: normal; text-align: right; user-select: none; }
.marked { background: var(--mark); }
@media (max-width: 760px) { .cards { grid-template-columns: repeat(2, minmax(0, 1fr)); } }
@media (max-width: 600px) {
  body { padding: 16px 12px 32px; }
  h1 { font-size: 21px; }
  table { width: 100%; font-size: 13px; }
  th, td { padding-inline: 5px; }
  tr > :first-child { padding-left: 10px; }
  tr > :last-child { padding-right: 10px; }
  .card, article { padding: 10px; }
  .card b { font-size: 16px; }
  .figure b { font-size: 24px; }
  #start ol { padding: 0 10px 0 30px; }
  article .place { margin-left: 0; }
  pre, code, .place { font-size: 12px; }
  pre i { min-width: 5ch; margin-right: 1ch; }
  .wide thead { display: none; }
  .wide, .wide tbody, .wide tr, .wide td { display: block; text-align: left; }
  .wide tr { padding: 4px 0; }
  .wide tr + tr { border-top: 1px solid var(--rule); }
  .wide td { padding: 0 10px; }
  .wide td::before { content: attr(data-column) ": "; color: var(--soft); }
}
`;
