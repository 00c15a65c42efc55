import { baseName } from "../core/base/paths.js";
import { UNRESOLVED } from "../core/model/ci.js";
import { Arguments } from "./arguments.js";

/** A program that starts the command that follows its own options, and passes on its status. */
interface Wrapper {
  valued?: string;
  /** How many operands of its own come first. */
  skips?: number;
  /** The options that name the command's working folder. */
  folder?: string;
  /** The options that load variables from elsewhere; `true` if it always does. */
  loads?: string | true;
}

const NPX: Wrapper = { valued: "-p --package --node-options --registry" };
const UV: Wrapper = {
  valued:
    "-p --python --with -w --with-editable --with-requirements --extra --no-extra --group --no-group --only-group " +
    "--package --project --directory --env-file --from --resolution --prerelease --index --index-url " +
    "--extra-index-url --default-index --exclude-newer -P --upgrade-package --reinstall-package " +
    "--python-preference --cache-dir --config-file --link-mode -f --find-links --color",
  folder: "--directory",
  loads: "--env-file",
};
const COVERAGE_JS: Wrapper = {
  valued:
    "-r --reporter -o --reports-dir --report-dir --temp-dir --temp-directory -t -x --exclude -n --include -e " +
    "--extension --lines --branches --functions --statements -c --config --nycrc-path -i --require --src --cwd",
};

export const SHELL = /^(ba|z|da|k)?sh$/;

/** The programs of the operating system. */
export const SYSTEM_WRAPPERS: Record<string, Wrapper> = {
  env: { valued: "-u --unset -C --chdir", folder: "-C --chdir" },
  sudo: { valued: "-u -g -C -D" },
  xargs: { valued: "-I -n -P -L -d -a -s" },
  builtin: {},
  exec: {},
  command: {},
  time: { valued: "-f -o" },
  nice: { valued: "-n" },
  nohup: {},
  setsid: {},
  stdbuf: { valued: "-i -o -e" },
  unbuffer: {},
  chronic: {},
  taskset: { skips: 1 },
  timeout: { valued: "-k -s --kill-after --signal", skips: 1 },
};

const WRAPPERS: Record<string, Wrapper> = {
  ...SYSTEM_WRAPPERS,
  corepack: {},
  valgrind: {},
  "xvfb-run": { valued: "-s --server-args -n --server-num -e --error-file -f -w" },
  "xvfb-maybe": {},
  "dbus-run-session": {},
  "cross-env": {},
  dotenv: { valued: "-e -v -c -f", loads: true },
  "dotenvx run": { valued: "-f --env-file -e --env", loads: true },
  "env-cmd": { valued: "-f --file -e --environments", loads: true },
  "doppler run": { loads: true },
  npx: NPX,
  pnpx: NPX,
  bunx: NPX,
  nyc: COVERAGE_JS,
  c8: COVERAGE_JS,
  uvx: UV,
  "uv run": UV,
  "uv tool run": UV,
  "pipx run": { valued: "--spec --python" },
  "poetry run": { valued: "-C --directory -P --project", folder: "-C --directory" },
  "pipenv run": {},
  "pdm run": { valued: "-p --project --venv" },
  "rye run": {},
  "conda run": { valued: "-n --name -p --prefix" },
  "micromamba run": { valued: "-n --name -p --prefix" },
  "coverage run": {
    valued: "--source --source-pkgs --omit --include --rcfile --data-file --concurrency --context --debug",
  },
  "rustup run": { skips: 1 },
};

interface Unwrapped {
  argv: string[];
  variables: Record<string, string>;
  /** It sets other variables too, which we cannot see. */
  loadsVariables: boolean;
  folder?: string;
  /** The wrapper's own options. */
  options: Arguments;
}

/** The command behind one wrapper. Gives nothing if this is no wrapper. */
export function unwrap([program = "", ...words]: string[], wrappers = WRAPPERS): Unwrapped | undefined {
  const nameOf = (count: number): string => [baseName(program), ...words.slice(0, count)].join(" ");
  const length = [2, 1, 0].find((count) => words.length >= count && Object.hasOwn(wrappers, nameOf(count)));
  if (length === undefined) return undefined;
  const name = nameOf(length);
  const { valued, skips = 0, folder = "", loads = "" } = wrappers[name] as Wrapper;
  const options = new Arguments(words.slice(length), { valued, untilOperand: true });
  const argv = options.operands.slice(skips);
  if (argv[0] === "--" || argv[0] === "-" || (name === "dotenv" && argv[0] === "run")) argv.shift();
  const variables: Record<string, string> = {};
  let loadsVariables = loads === true || options.has(loads);
  while (/^\w+=/.test(argv[0] ?? "") || (name === "env" && argv.length > 1 && argv[0] === UNRESOLVED)) {
    const [variable = "", ...value] = (argv.shift() as string).split("=");
    if (variable === UNRESOLVED) loadsVariables = true;
    else variables[variable] = value.join("=");
  }
  if (name === "coverage run") argv.unshift("python", ...(options.has("-m") ? ["-m"] : []));
  if (/^(nyc|c8)$/.test(name) && /^(report|check-coverage|merge|instrument)$/.test(argv[0] ?? "")) argv.length = 0;
  return { argv, variables, loadsVariables, folder: options.last(folder), options };
}
