export const STYLE = `
:root { color-scheme: light dark; --page: #f7f7f5; --card: #fff; --ink: #1c2024; --soft: #5d6670; --rule: #dde1e4;
  --red: #c0272d; --amber: #946200; --green: #1a7541; --code: #f2f4f5; --mark: #fdeceb; --cool: #dcebe1; --hot: #ee6f63; }
@media (prefers-color-scheme: dark) { :root { --page: #14171a; --card: #1d2125; --ink: #e7eaed; --soft: #9aa4ae;
  --rule: #333a41; --red: #ff8580; --amber: #e5b44c; --green: #62cc8d; --code: #15181b; --mark: #3d2223;
  --cool: #22382c; --hot: #a8302b; } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; max-width: 1160px; padding: 28px 20px 60px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 2px 0 20px; font-size: 24px; line-height: 1.3; }
h2 { margin: 32px 0 10px; font-size: 17px; }
code, pre, .place { font: 13px/1.55 ui-monospace, Menlo, Consolas, monospace; }
code { padding: 1px 4px; border-radius: 4px; background: var(--code); }
a, button, input, select { font: inherit; color: inherit; }
small, th, .soft, .not-applicable { color: var(--soft); }
.fail, .nothing-examined, .found, .error { color: var(--red); }
.pass, .clean, .fix b { color: var(--green); }
.warning, .accepted, .prominent h2 { color: var(--amber); }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)); gap: 10px; }
.card, article, table, input, select, #more, #clear { border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }
.card { display: flex; flex-direction: column; padding: 10px 14px; text-align: left; }
.card b { font-size: 19px; }
.figure b { font-size: 28px; line-height: 1.25; }
button:enabled { cursor: pointer; }
button:enabled:hover, [aria-pressed="true"] { outline: 2px solid var(--ink); outline-offset: -2px; }
#map { position: relative; aspect-ratio: 3; }
#map button { position: absolute; display: flex; flex-direction: column; overflow: hidden; padding: 0; container-type: size;
  border: 1px solid var(--page); border-radius: 4px; font-size: 12px; line-height: 1.3; text-align: left;
  background: color-mix(in oklab, var(--hot) var(--heat), var(--cool)); }
#map button > * { max-width: 100%; padding: 0 6px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; flex: none; }
#map span { margin-top: 3px; }
#map button > b { white-space: normal; }
@container (max-width: 110px) { #map button > * { padding: 0 3px; font-size: 10px; } }
@container (max-width: 44px) or (max-height: 28px) { #map button > * { display: none; } }
table { border-spacing: 0; padding: 6px 0; }
th, td { padding: 3px 14px; text-align: left; font-weight: normal; font-variant-numeric: tabular-nums; }
th { white-space: nowrap; }
.columns { display: flex; flex-wrap: wrap; gap: 0 28px; }
li { white-space: pre-wrap; }
ul { margin: 8px 0; padding-left: 20px; }
#filters { position: sticky; top: 0; display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 10px 0; background: var(--page); }
input, select, #more, #clear { padding: 6px 10px; }
input { flex: 1 1 220px; }
article { margin-bottom: 10px; padding: 12px 16px; }
article header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 10px; }
article h3 { margin: 4px 0 0; font-size: 15px; }
article p { margin: 6px 0 0; }
.place { margin-left: auto; color: var(--soft); }
pre { margin: 8px 0; padding: 6px 0; overflow-x: auto; border-radius: 6px; background: var(--code); }
pre div { padding-right: 10px; }
pre i { display: inline-block; width: 7ch; margin-right: 2ch; color: var(--soft); font-style: normal; text-align: right; user-select: none; }
.marked { background: var(--mark); }
`;
