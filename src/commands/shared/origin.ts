import { basename } from "node:path";
import { mayBeOutput } from "../../core/base/file-kinds.js";
import { changeSince, isRelevant } from "../../engine/change.js";
import type { Session } from "../../engine/session.js";
import { commitOf } from "../../repo/git/revisions.js";
import { tryGit } from "../../repo/git/run.js";
import type { Origin } from "../../report/formats.js";

/** `owner/name` from a remote's address. Its host, user and password are left out, since the report is passed on. */
function nameIn(remote: string | undefined): string | undefined {
  const path = /^(?:[a-z+]+:\/\/[^/]+\/|[^/\\]{2,}:(?!\/\/))([^?#@]+)$/i.exec(remote ?? "")?.[1];
  return path
    ?.replace(/(\.git)?\/*$/, "")
    .split("/")
    .filter(Boolean)
    .slice(-2)
    .join("/");
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Asked anew on every run, also when the report comes from the cache. */
export function originOf(session: Session): Origin {
  const { root } = session;
  // A folder that the commit does not hold, such as an ignored download, is no part of the repository around it.
  const commit = tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD:./"]) && commitOf(root, "HEAD");
  if (!commit) return { repository: basename(root), date: today() };
  const [top = root, folder] = tryGit(root, ["rev-parse", "--show-toplevel", "--show-prefix"])?.split("\n") ?? [];
  const name = nameIn(tryGit(root, ["config", "--get", "remote.origin.url"])) || basename(top);
  const change = changeSince(session, commit);
  // A report that an earlier run left in the work tree is no change to what is audited.
  const paths = change.paths.filter((path) => change.base.has(path) || !mayBeOutput(path));
  return {
    repository: folder ? `${name}/${folder.slice(0, -1)}` : name,
    commit,
    modified: isRelevant(session, { ...change, paths }),
    date: today(),
  };
}
