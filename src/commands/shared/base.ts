import { commitBeforePush } from "../../repo/git/push.js";
import { commitOf } from "../../repo/git/revisions.js";

/** The revision that a change is measured from. */
export interface Base {
  ref: string;
  /** Undefined before the first commit. */
  commit?: string;
}

/** After a push to the base branch, that branch holds the change already. What came before the push takes its place. */
export function baseOfPush(root: string, { ref, commit }: Base, { staged }: { staged?: boolean }): Base | undefined {
  // These two ask about what is not committed yet.
  if (staged || ref === "HEAD" || !commit || commit !== commitOf(root, "HEAD")) return undefined;
  const before = commitBeforePush(root, commit);
  return before === undefined ? undefined : { ref: before.slice(0, 12), commit: before };
}
