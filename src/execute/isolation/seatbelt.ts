import { type Mechanism, type Policy, withoutLoaderVariables } from "./policy.js";

/** User and group lookup, logging, temporary folders and certificates. None starts a program or writes for its caller. */
const SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
  "com.apple.bsd.dirhelper",
  "com.apple.trustd.agent",
  "com.apple.PowerManagement.control",
];
const NETWORK_SERVICES = [
  "com.apple.SecurityServer",
  "com.apple.networkd",
  "com.apple.ocspd",
  "com.apple.SystemConfiguration.DNSConfiguration",
  "com.apple.SystemConfiguration.configd",
];

const BASE = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork)",
  "(allow signal (target same-sandbox))",
  "(allow process-info* (target same-sandbox))",
  "(allow file-read* sysctl-read mach-host* user-preference-read)",
  "(allow ipc-posix-sem ipc-posix-shm-read* pseudo-tty)",
  '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
  '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))',
  '(allow file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))',
  "(allow system-socket (socket-domain AF_UNIX))",
  // Runners look up `localhost` and listen on it as they start.
  '(allow network-outbound (remote unix-socket (literal "/private/var/run/mDNSResponder")))',
  '(allow network-bind network-inbound (local ip "localhost:*"))',
];

/** The profile, and the paths that it names as `P0`, `P1` and so on. As parameters, they need no quoting. */
export function profileOf({ writable, network, redirect }: Policy): { profile: string; paths: string[] } {
  const paths: string[] = [];
  const below = (path: string): string => `(subpath (param "P${paths.push(path) - 1}"))`;
  const services = [...SERVICES, ...(network ? NETWORK_SERVICES : [])].map((name) => `(global-name "${name}")`);
  const rules = [
    ...BASE,
    `(allow mach-lookup ${services.join(" ")})`,
    // Paths cannot be redirected here. Failing to load the original is better than testing it in place of the copy.
    ...(redirect ? [`(deny file-read-data ${below(redirect.origin)})`] : []),
    ...(redirect?.kept ?? []).map((path) => `(allow file-read-data ${below(path)})`),
    ...writable
      .map(below)
      .flatMap((filter) => [
        `(allow file-read-data file-write* ${filter})`,
        `(allow network-bind network-inbound (local unix-socket ${filter}))`,
        `(allow network-outbound (remote unix-socket ${filter}))`,
      ]),
    // macOS has one loopback for all, so opening it for a test's own server would open the user's database too.
    ...(network ? ["(allow network* system-socket)"] : []),
  ];
  return { profile: rules.join("\n"), paths };
}

export const seatbelt: Mechanism = {
  replaces: [],
  parentId: process.pid,
  advice: "It cannot start inside another sandbox. Run crucible from an ordinary terminal.",
  failedToStart: (stderr) => /^(sandbox-exec|env): .*\n?$/.test(stderr),
  confine({ program, args, cwd, env }, policy) {
    const { profile, paths } = profileOf(policy);
    // macOS drops the loader's variables when it starts a system program.
    const [outer, inner] = withoutLoaderVariables(env);
    const restore = inner.length > 0 ? ["/usr/bin/env", ...inner.map((entry) => entry.join("="))] : [];
    const parameters = paths.map((path, index) => `-DP${index}=${path}`);
    return {
      program: "/usr/bin/sandbox-exec",
      args: ["-p", profile, ...parameters, "--", ...restore, program, ...args],
      cwd,
      env: outer,
    };
  },
};
