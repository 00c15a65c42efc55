import type { LanguageId } from "../core/model/snapshot.js";
import { Arguments, type Syntax } from "./arguments.js";

/** The programs that run tests, and how each takes its command line. What the options mean is for their readers. */
export interface Runner extends Syntax {
  language: LanguageId;
  /** The runner that it starts, if it is only a front for one. */
  starts?: string;
  /** The subcommand that runs tests, for a program that does other things too. */
  verb?: string;
}

const language = "javascript";
const JEST: Runner = {
  language,
  starts: "jest",
  valued:
    "-c --config -t --testNamePattern --rootDir -w --maxWorkers --shard --coverageDirectory --outputFile " +
    "--testTimeout --env --testEnvironment --testEnvironmentOptions --collectCoverageFrom --testFailureExitCode " +
    "--cacheDirectory --changedSince --coverageProvider --coverageThreshold --filter --globalSetup --globalTeardown " +
    "--globals --maxConcurrency --moduleNameMapper --openHandlesTimeout --preset --resolver --runner --seed " +
    "--testResultsProcessor --testRunner --testSequencer --transform --workerIdleMemoryLimit",
  lists:
    "--selectProjects --ignoreProjects --projects --roots --testMatch --testRegex --testPathPattern " +
    "--testPathPatterns --testPathIgnorePatterns --modulePathIgnorePatterns --coveragePathIgnorePatterns " +
    "--reporters --coverageReporters --setupFiles --setupFilesAfterEnv --moduleDirectories --modulePaths " +
    "--moduleFileExtensions --snapshotSerializers --transformIgnorePatterns --watchPathIgnorePatterns",
  listsAfterEquals: true,
  camelCase: true,
};
const MOCHA: Runner = {
  language,
  starts: "mocha",
  valued:
    "-r --require -R --reporter -t --timeout -g --grep -f --fgrep -u --ui --config --file --ignore --exclude " +
    "--extension -s --slow --retries -n --loader --import -O -j --jobs --node-option --global --globals --package --spec --reporter-option --reporter-options " +
    "--watch-files --conditions --env-file",
};
const PYTHON: Runner = { language: "python" };
const BEHIND_TEST: Runner = { language, verb: "test" };

export const RUNNERS = {
  vitest: {
    language,
    valued:
      "-c --config -r --root --dir --project -t --testNamePattern --exclude --reporter --outputFile --shard --pool " +
      "--environment --mode --retry --bail --maxWorkers --testTimeout --workspace --hookTimeout --teardownTimeout " +
      "--maxConcurrency --execArgv --configLoader --slowTestThreshold --tagsFilter",
    camelCase: true,
  },
  jest: JEST,
  "react-scripts": { ...JEST, verb: "test" },
  "react-app-rewired": { ...JEST, verb: "test" },
  craco: { ...JEST, verb: "test" },
  mocha: MOCHA,
  hardhat: { ...BEHIND_TEST, starts: "mocha" },
  "node:test": {
    language,
    valued:
      "-r --require --import --loader --experimental-loader -C --conditions --env-file --tsconfig -P --project --run " +
      "--test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --test-concurrency " +
      "--test-timeout --test-coverage-exclude --test-coverage-include --test-shard --env-file-if-exists " +
      "--disable-warning --unhandled-rejections --input-type --dns-result-order",
  },
  borp: {
    language,
    starts: "node:test",
    valued: "-p --pattern -r --reporter -t --timeout -c --concurrency -i --ignore",
  },
  playwright: {
    ...BEHIND_TEST,
    valued:
      "-c --config -g --grep -G --grep-invert --reporter --shard -j --workers --retries --timeout --trace --output " +
      "--browser --global-timeout --max-failures --repeat-each --tsconfig --test-list --test-list-invert",
    lists: "--project",
  },
  cypress: { language, verb: "run", valued: "--config-file" },
  karma: { language, verb: "start" },
  bun: { ...BEHIND_TEST, valued: "-t --test-name-pattern --timeout --preload" },
  deno: { ...BEHIND_TEST, valued: "-c --config" },
  ng: BEHIND_TEST,
  ava: { language, valued: "--config -m --match -c --concurrency -T --timeout" },
  tap: { language },
  tape: { language, valued: "-r --require" },
  uvu: { language },
  jasmine: { language, valued: "--config --require --reporter" },
  qunit: { language },
  pytest: {
    ...PYTHON,
    valued:
      "-m -k -c --config-file -o --override-ini -p -n --numprocesses -W -r --ignore --ignore-glob --deselect --rootdir " +
      "--confcutdir --basetemp --cov --cov-report --cov-config --cov-fail-under --junitxml --junit-xml --html --tb " +
      "--maxfail --durations --timeout --dist --color --capture --log-level --log-cli-level --import-mode --reruns " +
      "--splits --group --ds --benchmark-json --alluredir --durations-min --verbosity --show-capture --junit-prefix " +
      "--pythonwarnings --doctest-glob --assert --log-format --log-file --log-file-level --log-cli-format",
  },
  unittest: { ...PYTHON, valued: "-s --start-directory -p --pattern -t --top-level-directory -k" },
  "django-admin": {
    ...PYTHON,
    verb: "test",
    valued:
      "-v --verbosity --settings --parallel --tag --exclude-tag -k -p --pattern -t --top-level-directory --testrunner --pythonpath",
  },
  nosetests: PYTHON,
  nose2: PYTHON,
  stestr: PYTHON,
  trial: PYTHON,
  "zope-testrunner": PYTHON,
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof RUNNERS;

const SPELLINGS: [RegExp, RunnerName][] = [
  [/^(_|ts-|electron-)mocha$/, "mocha"],
  [/^py\.?test(-3)?$/, "pytest"],
  [/^(manage\.py|django)$/, "django-admin"],
];

export function runnerNamed(program: string): RunnerName | undefined {
  if (Object.hasOwn(RUNNERS, program)) return program as RunnerName;
  return SPELLINGS.find(([spelling]) => spelling.test(program))?.[1];
}

/** A runner's arguments, without its subcommand. Gives nothing for a subcommand that runs no tests. */
export function argumentsOf(name: RunnerName, words: string[]): Arguments | undefined {
  const runner: Runner = RUNNERS[name];
  const args = new Arguments(words, runner);
  return runner.verb === undefined || args.operands.shift() === runner.verb ? args : undefined;
}
