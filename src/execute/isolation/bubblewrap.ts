import { existsSync, realpathSync } from "node:fs";
import { UsageError } from "../../core/base/errors.js";
import { pathInside } from "../../repo/target.js";
import { hostSockets } from "./host.js";
import { type Invocation, type Mechanism, type Policy, withoutLoaderVariables } from "./policy.js";
import { socketFilter } from "./socket-filter.js";

const SHARED_FOLDERS = ["/tmp", "/var/tmp", "/run", "/var/run", "/dev/shm"];

const ADVICE = `It needs permission to create user namespaces.
  Ubuntu 24.04 and later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0, or give bwrap an AppArmor profile
  Other systems: check that sysctl user.max_user_namespaces is above 0
  Docker: the host needs the same, and the container needs --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`;

function isInAny(folders: Iterable<string>, path: string): boolean {
  return [...folders].some((folder) => pathInside(folder, path) !== undefined);
}

/** With the network, the machine's sockets are shown. Without it, those that are open now are covered. */
function socketMounts({ network, replaced, revealed, writable, redirect }: Policy): string[] {
  const isHidden = (path: string): boolean => isInAny(replaced.keys(), path) && !isInAny(revealed, path);
  const sockets = hostSockets().filter(
    (path) => !isInAny(writable, path) && !(redirect && isInAny([redirect.origin], path)),
  );
  return network
    ? sockets.filter(isHidden).flatMap((path) => ["--ro-bind-try", path, path])
    : sockets.filter((path) => !isHidden(path)).flatMap((path) => ["--ro-bind", "/dev/null", path]);
}

function mounts(policy: Policy): string[] {
  const { replaced, revealed, redirect, writable, network } = policy;
  // Name resolution and local servers keep their files in /run.
  const shared = [...replaced].filter(([folder]) => !(network && folder.endsWith("/run")));
  return [
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    // Root may write kernel settings even with no capabilities.
    ...["--ro-bind", "/proc/sys", "/proc/sys"],
    ...shared.flatMap(([folder, own]) => ["--bind", own, folder]),
    ...revealed.flatMap((path) => ["--ro-bind-try", path, path]),
    ...(redirect ? ["--ro-bind", redirect.standIn, redirect.origin] : []),
    ...(redirect?.kept ?? []).flatMap((path) => ["--ro-bind", path, path]),
    ...writable.flatMap((path) => ["--bind", path, path]),
    ...(network || policy.sockets ? socketMounts({ ...policy, replaced: new Map(shared) }) : []),
    // It is held in memory, which the limit would not count.
    ...["--remount-ro", "/dev"],
  ];
}

/**
 * There is no `--new-session`: `startChild` has started one already, with no terminal. Staying in its process group
 * lets one signal end the sandbox's first process, and with it all the others.
 */
function optionsFor(policy: Policy, rest: string[]): Pick<Invocation, "args" | "attachment"> {
  const network = policy.network ? ["--share-net"] : [];
  const args = ["--unshare-all", ...network, "--cap-drop", "ALL", "--die-with-parent", ...mounts(policy), ...rest];
  if (policy.network || policy.sockets) return { args };
  const attachment = socketFilter();
  if (!attachment) throw new UsageError(`cannot block Unix sockets on ${process.arch}. Add --allow-sockets.`);
  return { args: ["--seccomp", "3", ...args], attachment };
}

export function bubblewrap(bwrap: string): Mechanism {
  return {
    replaces: SHARED_FOLDERS.filter((folder) => existsSync(folder) && realpathSync(folder) === folder),
    parentId: 1,
    advice: ADVICE,
    failedToStart: (stderr) => /^bwrap: .*\n?$/.test(stderr),
    shell: (policy) => ({ program: bwrap, ...optionsFor(policy, ["--as-pid-1", "/bin/sh"]), cwd: "/", env: {} }),
    confine({ program, args, cwd, env }, policy) {
      const [outer, inner] = withoutLoaderVariables(env);
      const rest = [...inner.flatMap((entry) => ["--setenv", ...entry]), "--chdir", cwd, "--", program, ...args];
      return { program: bwrap, ...optionsFor(policy, rest), cwd, env: outer };
    },
  };
}
