/** One state of a repository: the work tree, the index, a revision, or files in memory. */
export interface Snapshot {
  /** Every file that is not ignored or a dependency, sorted, relative to the root, with `/`. */
  readonly paths: readonly string[];
  /** Tracked files that a sparse, partial clone has neither on disk nor in git. They are not among `paths`. */
  readonly unfetched?: readonly string[];
  /** Symbolic links that lead to no file of the repository. They are not among `paths`. */
  readonly strayLinks?: readonly string[];
  has(path: string): boolean;
  /** The file's text with no byte order mark and LF line ends; undefined if it is absent or cannot be read. */
  read(path: string): string | undefined;
  /** Why `read` gave nothing, as a phrase such as "it is larger than 8 MB". */
  whyUnreadable(path: string): string;
}

/** Lines and columns start at 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

/** Something we could not read or follow. It is counted and shown, and accuses nobody. */
export interface Unknown {
  file: string;
  line: number;
  reason: string;
}

export type LanguageId = "javascript" | "python" | "go" | "rust";
