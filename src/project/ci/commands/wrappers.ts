import { UNRESOLVED } from "../../../core/model/ci.js";
import type { Status } from "../status.js";
import { ANY_VARIABLE, type Call, enter, withVariables } from "../survey.js";
import { Arguments } from "./arguments.js";
import { runCommand } from "./dispatch.js";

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

const WRAPPERS: Record<string, Wrapper> = {
  env: { valued: "-u --unset -C --chdir", folder: "-C --chdir" },
  sudo: { valued: "-u -g" },
  exec: {},
  command: {},
  time: { valued: "-f -o" },
  nice: { valued: "-n" },
  nohup: {},
  setsid: {},
  stdbuf: { valued: "-i -o -e" },
  unbuffer: {},
  chronic: {},
  corepack: {},
  valgrind: {},
  taskset: { skips: 1 },
  timeout: { valued: "-k -s --kill-after --signal", skips: 1 },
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

/** Follows the command behind a wrapper. Gives nothing if this is no wrapper. */
export function runWrapped(call: Call, argv: string[]): Status | undefined {
  const length = [3, 2, 1].find(
    (count) => argv.length >= count && Object.hasOwn(WRAPPERS, argv.slice(0, count).join(" ")),
  );
  if (!length) return undefined;
  const name = argv.slice(0, length).join(" ");
  const { valued, skips = 0, folder = "", loads = "" } = WRAPPERS[name] as Wrapper;
  const args = new Arguments(argv.slice(length), { valued, untilOperand: true });
  const command = args.operands.slice(skips);
  if (command[0] === "--" || (name === "dotenv" && command[0] === "run")) command.shift();
  let inner = withVariables(
    enter(call, args.last(folder)),
    {},
    loads === true || args.has(loads) ? [ANY_VARIABLE] : [],
  );
  while (/^\w+=/.test(command[0] ?? "") || (name === "env" && command.length > 1 && command[0] === UNRESOLVED)) {
    const [variable = "", ...value] = (command.shift() as string).split("=");
    inner =
      variable === UNRESOLVED
        ? withVariables(inner, {}, [ANY_VARIABLE])
        : withVariables(inner, { [variable]: value.join("=") });
  }
  if (name === "coverage run") return runCommand(inner, ["python", ...(args.has("-m") ? ["-m"] : []), ...command]);
  if (/^(nyc|c8)$/.test(name) && /^(report|check-coverage|merge|instrument)$/.test(command[0] ?? "")) return [];
  return runCommand(inner, command);
}
