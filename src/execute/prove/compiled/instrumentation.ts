import MagicString from "magic-string";
import { withinLimits } from "../../../core/base/errors.js";
import { locator } from "../../../core/base/lines.js";
import type { ProductionFunction } from "../../../core/model/prove.js";
import type { Location } from "../../../core/model/snapshot.js";
import type { Span } from "../../../core/model/tree.js";
import { lastName } from "../../../core/prove/claims.js";
import type { Fault } from "../../runners/compiled.js";
import type { Scratch } from "../../runners/scratch.js";

/** What the signature says of a function. */
export interface Signature {
  /** Empty for a closure. */
  name: string;
  at: number;
  constructs?: boolean;
  /** The language calls it, so no test is about it. */
  implicit?: boolean;
}

/** One change to a file, which can be left out by itself. It adds no line. */
export interface Edit extends Span {
  /** Absent where the edit is not to a function. */
  signature?: Signature;
  /** It may break the build far from where it stands. */
  risky?: boolean;
  /** The mark, or the edit of a condition or operator, that it puts in. */
  probe?: number;
  /** `id` is what the probe knows the function by. */
  apply(text: MagicString, id: number): void;
}

export interface FileEdits {
  edits: Edit[];
  /** What the file needs as long as any edit is in it. */
  prepare?(text: MagicString): void;
  /** Where an error is never ours. */
  tests?: Span[];
  /** It holds no production code, only marks. */
  marked?: boolean;
  /** The functions and macros in it that cannot be broken. */
  unbreakable?: string[];
  /** The types and constants in it, which a test can check without calling a function. */
  data?: string[];
}

interface Lines {
  first: number;
  last: number;
}

export interface Site extends Lines {
  id: number;
  file: string;
  edit: Edit;
  function?: ProductionFunction;
  dropped: boolean;
}

interface EditedFile extends Pick<FileEdits, "prepare" | "marked"> {
  text: string;
  sites: Site[];
  tests: Lines[];
}

/** Each failed build may show errors that the one before it hid. */
const MAX_MENDS = 40;

function holds({ first, last }: Lines, line: number): boolean {
  return first <= line && line <= last;
}

/** The edits that have been made to the copy. One that does not compile is taken back. */
export class Instrumentation {
  readonly sites: Site[] = [];
  /** The last names of the functions and macros that run unseen. */
  readonly unbreakable = new Set<string>();
  /** The names of the production types and constants. */
  readonly data = new Set<string>();
  private readonly files = new Map<string, EditedFile>();
  private mends = 0;

  constructor(
    private readonly scratch: Scratch,
    /** Takes the ids of the probes that did not compile. */
    private readonly lost: Set<number>,
  ) {}

  /** A file that `read` refuses, for its size or depth, stays as it is. */
  add(file: string, text: string, read: () => FileEdits): void {
    const found = withinLimits<FileEdits | undefined>(read, () => undefined);
    if (!found) return;
    const { edits, prepare, tests = [], unbreakable = [], data = [], marked } = found;
    const locate = locator(file, text);
    const linesOf = ({ start, end }: Span): Lines => ({ first: locate(start).line, last: locate(end).line });
    const sites = edits.map((edit): Site => {
      const site: Site = { id: this.sites.length, file, edit, dropped: false, ...linesOf(edit) };
      if (edit.signature) {
        const place = locate(edit.signature.at);
        site.function = { ...place, id: `${file}:${place.line}:${place.column}`, name: edit.signature.name };
      }
      this.sites.push(site);
      return site;
    });
    this.leaveOut(unbreakable);
    for (const name of data) this.data.add(name);
    this.files.set(file, { text, sites, prepare, marked, tests: tests.map(linesOf) });
    if (sites.length > 0) this.write(file);
  }

  leaveOut(names: string[]): void {
    for (const name of names) this.unbreakable.add(name);
  }

  /** Whether it is a production file. */
  has(file: string): boolean {
    return this.files.has(file) && !this.files.get(file)?.marked;
  }

  watches({ file, line }: Location): boolean {
    return this.files.get(file)?.sites.some((site) => site.function?.line === line && !site.dropped) ?? false;
  }

  /** Whether a line, in a file that is known by the end of its path, is production code. */
  isProduction(path: string, line: number): boolean {
    const named = ([file]: [string, EditedFile]): boolean => this.has(file) && `/${file}`.endsWith(`/${path}`);
    return [...this.files].some((entry) => named(entry) && !entry[1].tests.some((lines) => holds(lines, line)));
  }

  private write(file: string): void {
    const { text, sites, prepare } = this.files.get(file) as EditedFile;
    const edited = new MagicString(text);
    const live = sites.filter(({ dropped }) => !dropped);
    for (const { edit, id } of live) edit.apply(edited, id);
    if (live.length > 0) prepare?.(edited);
    this.scratch.overlay([[file, edited.toString()]]);
  }

  /** The edits that may have caused one error: the innermost at its place, else the risky, else all in its file. */
  private culpritsOf(faults: Fault[]): Site[] {
    const around = ({ file, line }: Fault): Site[] =>
      this.files.get(file)?.sites.filter((site) => holds(site, line)) ?? [];
    const isLive = ({ dropped }: Site): boolean => !dropped;
    const nearest = faults.map((fault) => around(fault).findLast(isLive)).find(Boolean);
    if (nearest) return [nearest];
    const [fault] = faults;
    if (!fault) return [];
    const risky = this.sites.filter((site) => site.edit.risky && isLive(site));
    if (risky.length > 0) return risky;
    const file = this.files.get(fault.file);
    const isTheirs = file?.marked || around(fault).length > 0 || file?.tests.some((lines) => holds(lines, fault.line));
    return isTheirs ? [] : (file?.sites.filter(isLive) ?? []);
  }

  readonly mend = (errors: Fault[][]): boolean => {
    const culprits = ++this.mends > MAX_MENDS ? [] : errors.flatMap((faults) => this.culpritsOf(faults));
    for (const site of culprits) {
      site.dropped = true;
      if (site.edit.probe !== undefined) this.lost.add(site.edit.probe);
      if (site.function?.name) this.unbreakable.add(lastName(site.function));
    }
    for (const file of new Set(culprits.map((site) => site.file))) this.write(file);
    return culprits.length > 0;
  };
}
