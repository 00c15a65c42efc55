import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathInside } from "../../repo/target.js";
import { hostListensOn, isSocket } from "./host.js";
import type { Policy } from "./policy.js";

/** Each pattern is an error code of the system, and the text that the C library or Go gives for it. */
const READ_ONLY = /\bEROFS\b|read-only ?file ?system/i;
const NO_ROUTE =
  /\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND)\b|network ?(is )?unreachable|failure in name resolution|name or service not known|nodename nor servname|could(n't| not) resolve host|\blookup \S+( on \S+)?: /i;
const NO_SOCKET = /\bESOCKTNOSUPPORT\b|socket ?type ?not ?supported/i;
const REFUSED = /\bECONNREFUSED\b|connection ?refused/i;
const MISSING = /\bENOENT\b|no such file or directory/i;
const NO_PROCESS = /\bESRCH\b|no such process/i;
const NOT_PERMITTED = /\bEPERM\b|operation not permitted/i;
const LOOPBACK_PORT = /(?:127\.0\.0\.1|localhost|::1\]?):(\d+)/g;
const PATH = /(?<![\w.])\/[^\s'"`:,)]+/g;

const WRITE = "the sandbox does not let it write there; see --allow-write";
const NETWORK = "the sandbox has no access to the network or to local servers; see --allow-network";
const SOCKETS = "the sandbox allows no Unix sockets; see --allow-sockets and --allow-network";
const HIDDEN = "the sandbox has its own home and temporary folders; see --allow-write";
const OTHER = "the sandbox does not permit this; see --no-isolation";
const ANY = "the sandbox does not permit this; see --allow-write, --allow-network and --no-isolation";

/** Whether the sandbox refused a write. Nothing else gives this error in an ordinary run. */
export function refusedWrite(output: string): boolean {
  return READ_ONLY.test(output);
}

/** A port on which nothing listens outside the sandbox would refuse there too. */
function missedServer(output: string): boolean {
  const ports = [...output.matchAll(LOOPBACK_PORT)].map(([, port]) => Number(port));
  return REFUSED.test(output) && (ports.length === 0 || ports.some(hostListensOn));
}

/** The paths that were not found inside the sandbox, and exist outside it. */
function hiddenPaths(output: string, { replaced, revealed, writable }: Policy, home: string): string[] {
  const paths = output.split("\n").flatMap((line) => (MISSING.test(line) && line.match(PATH)) || []);
  return paths
    .flatMap((path) => {
      const isIn = (folder: string): boolean => pathInside(folder, path) !== undefined;
      if (isIn(home)) return join(homedir(), pathInside(home, path) as string);
      return [...replaced.keys()].some(isIn) && ![...revealed, ...writable].some(isIn) ? path : [];
    })
    .filter(existsSync);
}

/** If the output of a failure shows that the sandbox caused it: what was refused, and the option that allows it. */
export function refusalIn(output: string, policy: Policy, home: string): string | undefined {
  if (refusedWrite(output)) return WRITE;
  if (NO_SOCKET.test(output)) return SOCKETS;
  if (!policy.network && (NO_ROUTE.test(output) || missedServer(output))) return NETWORK;
  const hidden = hiddenPaths(output, policy, home);
  if (hidden.length > 0) return hidden.some(isSocket) ? NETWORK : HIDDEN;
  // macOS gives one code for everything that it refuses.
  if (NOT_PERMITTED.test(output)) return process.platform === "darwin" ? ANY : OTHER;
  return NO_PROCESS.test(output) ? OTHER : undefined;
}
