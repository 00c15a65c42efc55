import { appendFileSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Language, Parser } from "web-tree-sitter";
import { GROWING, repositoryOf } from "./growth.js";
import { FORMS, HOSTILE_INPUTS, writeHostile } from "./hostile.js";
import { crucible, git, median, repeated, scratchFolder, seconds, testFilesOf, withPeakMemory } from "./measure.js";

const SMALL = { typescript: "web", python: "api", go: "billing", rust: "meter" };
const FORMATS = ["text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html"];
const COLD = crucible("audit", "--format", "json", "--no-cache");
const WARM = crucible("audit", "--format", "json");
const VACUOUS = ["vacuous", "check", ".", "--format", "json"];

const shown = (time) => (time === undefined ? "–" : `${time.toFixed(2)} s`);
const ratio = (a, b) => (a && b ? `${(a / b).toFixed(1)}x` : "–");
const nameOf = (repository) => basename(repository).replace(/.*\+/, "");

function oxlintOn(files) {
  const config = join(scratchFolder(), "config.json");
  writeFileSync(config, "{}");
  const rules = ["expect-expect", "valid-expect", "no-disabled-tests", "no-focused-tests"];
  const options = ["-c", config, "--disable-nested-config", "-A", "all", "--vitest-plugin", "-f", "json"];
  return ["oxlint", ...options, ...rules.flatMap((rule) => ["-D", `vitest/${rule}`]), ...files];
}

export function races({ typescript, python }, runs) {
  const files = git(typescript, "ls-files").match(/^.*\.(test|spec)\.[cm]?[jt]sx?$/gm);
  const one = files[files.length >> 1];
  const rows = [
    ["cold", typescript, COLD, ["falsegreen-js", ".", "--json"]],
    ["cold", python, COLD, VACUOUS],
    ["one file, cold", typescript, [...COLD, one], ["falsegreen-js", one, "--json"]],
    ["warm", typescript, WARM, oxlintOn(files)],
    ["warm", python, WARM, VACUOUS],
  ].map(([what, cwd, ...commands]) => {
    seconds(commands[0], cwd);
    // In turn, so that a busy spell slows both.
    const pairs = Array.from({ length: runs }, () => commands.map((command) => seconds(command, cwd)));
    const [ours, theirs] = [0, 1].map((side) => repeated(runs, (run) => pairs[run][side]));
    return [`${nameOf(cwd)}, ${what}`, shown(ours), commands[1][0], shown(theirs), ratio(theirs, ours)];
  });
  return { title: "Beside other tools", head: ["audit of", "crucible", "other tool", "its time", "our speed"], rows };
}

export async function floors(repositories, runs) {
  await Parser.init();
  const rows = [];
  for (const language of ["go", "rust"]) {
    const cwd = repositories[language];
    const texts = testFilesOf(cwd).map((file) => readFileSync(join(cwd, file), "utf8"));
    const grammar = createRequire(import.meta.url).resolve(`tree-sitter-${language}/tree-sitter-${language}.wasm`);
    const parser = new Parser().setLanguage(await Language.load(grammar));
    const floor = repeated(runs, () => {
      const start = performance.now();
      for (const text of texts) parser.parse(text).delete();
      return (performance.now() - start) / 1000;
    });
    const ours = repeated(runs, () => seconds(COLD, cwd));
    const size = `${texts.length} (${(texts.reduce((sum, text) => sum + text.length, 0) / 1e6).toFixed(1)} MB)`;
    rows.push([nameOf(cwd), size, shown(ours), shown(floor), ratio(ours, floor)]);
  }
  const head = ["repository", "test files", "cold audit", "parsing them (WebAssembly, one thread)", "ratio"];
  return { title: "Beside tree-sitter alone", head, rows };
}

/** A committed copy, which may be edited. With several copies, each has a folder. */
function copyOf(source, copies = 1) {
  const root = scratchFolder();
  const filter = (path) => ![".git", "node_modules"].includes(basename(path));
  for (let copy = 0; copy < copies; copy++) {
    cpSync(source, copies === 1 ? root : join(root, `copy${copy}`), {
      recursive: true,
      verbatimSymlinks: true,
      filter,
    });
  }
  git(root, "init");
  git(root, "add", "-A");
  git(root, "commit", "--no-gpg-sign", "-m", "Start");
  return root;
}

export function commits(repositories, runs) {
  const commands = ["audit --staged", "gate --staged --base HEAD"];
  const rows = Object.values(repositories).map((source) => {
    const cwd = copyOf(source);
    const files = testFilesOf(cwd);
    const file = files[files.length >> 1];
    const text = readFileSync(join(cwd, file), "utf8");
    let changes = 0;
    function staged(command, isNew) {
      git(cwd, "reset", "--hard");
      seconds(WARM, cwd);
      const path = isNew ? file.replace(/[^/]+$/, `test_copy${changes}_$&`) : file;
      writeFileSync(join(cwd, path), `${text}\n${file.endsWith(".py") ? "#" : "//"} change ${changes++}\n`);
      git(cwd, "add", "-A");
      return seconds(crucible(...command.split(" ")), cwd);
    }
    // The first run of a command still has to fill its part of the cache.
    for (const command of commands) staged(command, false);
    const times = [false, true].flatMap((isNew) => commands.map((one) => repeated(runs, () => staged(one, isNew))));
    const oneFile = repeated(runs, () => seconds(crucible("audit", "--no-cache", file), cwd));
    rmSync(cwd, { recursive: true });
    return [nameOf(source), ...[oneFile, ...times].map(shown), ratio(Math.max(...times), oneFile)];
  });
  const head = [
    "repository",
    "one file, cold",
    "edit, `audit`",
    "edit, `gate`",
    "new file, `audit`",
    "new file, `gate`",
  ];
  return { title: "A staged change", head: [...head, "slowest / one file"], rows };
}

export function growth(_, runs) {
  const rows = Object.entries(GROWING).map(([what, [count, command, committed, edited]]) => {
    const [one, ten] = [count, count * 10].map((size) => {
      const cwd = repositoryOf(committed(size), edited?.(size));
      return repeated(runs, () => seconds(command, cwd));
    });
    return [`${count.toLocaleString("en")} ${what}`, shown(one), shown(ten), ratio(ten, one)];
  });
  return { title: "Ten times the input", head: ["input", "time", "with ten times as many", "ratio"], rows };
}

function timeCommands(source, runs, isSmall) {
  const cwd = copyOf(source);
  const files = testFilesOf(cwd);
  const file = files[files.length >> 1];
  const time = (args, options) => repeated(runs, () => seconds(crucible(...args), cwd, options));
  const afterEdit = (...args) =>
    repeated(runs, () => {
      appendFileSync(join(cwd, file), "\n");
      if (args.includes("--staged")) git(cwd, "add", file);
      return seconds(crucible(...args), cwd);
    });
  const content = `${readFileSync(join(cwd, file), "utf8")}\n`;
  const edit = {
    hook_event_name: "PreToolUse",
    tool_name: "Write",
    cwd,
    tool_input: { file_path: join(cwd, file), content },
  };
  const times = { "`audit --no-cache`": time(["audit", "--no-cache"]) };
  times["`audit --no-cache FILE`"] = time(["audit", "--no-cache", file]);
  seconds(crucible("audit"), cwd);
  for (const format of FORMATS) times[`\`audit -f ${format}\`, warm`] = time(["audit", "--format", format]);
  for (const format of ["text", "json"]) times[`\`list -f ${format}\`, warm`] = time(["list", "--format", format]);
  times["`hook`"] = time(["hook"], { input: JSON.stringify(edit), accepted: [0, 2] });
  const onEvent = (name) => ({ input: JSON.stringify({ hook_event_name: name, session_id: cwd, cwd }) });
  seconds(crucible("hook"), cwd, onEvent("SessionStart"));
  times["`hook` at `Stop`, one file edited"] = repeated(runs, () => {
    appendFileSync(join(cwd, file), "\n");
    return seconds(crucible("hook"), cwd, onEvent("Stop"));
  });
  for (const command of ["audit", "audit --since HEAD", "gate --base HEAD", "audit --staged"]) {
    times[`\`${command}\`, one file edited`] = afterEdit(...command.split(" "));
  }
  times["`explain`"] = time(["explain", "hollow-assertion"]);
  // It runs the tests, so a large repository would need its dependencies, and take their time.
  times["`prove`"] = isSmall ? time(["prove"]) : undefined;
  times["`init`"] = seconds(crucible("init"), cwd);
  rmSync(cwd, { recursive: true });
  return times;
}

export function commands(repositories, runs) {
  const columns = Object.entries(SMALL).flatMap(([language, folder]) => {
    const small = fileURLToPath(new URL(`../../fixtures/example/${folder}`, import.meta.url));
    return [
      [`small ${language}`, timeCommands(small, runs, true)],
      [nameOf(repositories[language]), timeCommands(repositories[language], runs, false)],
    ];
  });
  const rows = Object.keys(columns[0][1]).map((name) => [name, ...columns.map(([, times]) => shown(times[name]))]);
  return { title: "Each command", head: ["", ...columns.map(([name]) => name)], rows };
}

export function scale(repositories, runs) {
  const bytesOf = (cwd) => testFilesOf(cwd).reduce((sum, file) => sum + statSync(join(cwd, file)).size, 0);
  const sized = Object.values(repositories).map((cwd) => [cwd, bytesOf(cwd)]);
  const rows = sized
    .sort((a, b) => b[1] - a[1])
    .slice(0, 2)
    .map(([source]) => {
      const [one, ten] = [1, 10].map((copies) => {
        const cwd = copyOf(source, copies);
        const results = Array.from({ length: runs }, () => withPeakMemory(COLD, cwd));
        rmSync(cwd, { recursive: true });
        return {
          time: median(results.map(({ time }) => time)),
          peak: Math.max(...results.map((run) => run.megabytes)),
        };
      });
      return [
        nameOf(source),
        ...[one, ten].map(({ time, peak }) => `${shown(time)}, ${peak} MB`),
        ratio(ten.time, one.time),
      ];
    });
  return { title: "Ten copies in one tree, cold", head: ["repository", "one copy", "ten copies", "ratio"], rows };
}

export function hostile() {
  const languages = Object.keys(FORMS);
  const rows = HOSTILE_INPUTS.map((name) => {
    const times = languages.map((language) => {
      const root = scratchFolder();
      writeHostile(root, name, language);
      return withPeakMemory(COLD, root, ["--max-old-space-size=512"]).time;
    });
    return [name, ...times.map(shown)];
  });
  return { title: "Hostile input under a 512 MB heap, one run", head: ["", ...languages], rows };
}
