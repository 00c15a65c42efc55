/** The small tree that every language is lowered to. Plain data; every node is an expression. */

/** Offsets into the text that `Snapshot.read` gave. */
export interface Span {
  start: number;
  end: number;
}

export type Node =
  | Literal
  | Name
  | Member
  | Call
  | Operator
  | Collection
  | FunctionNode
  | ClassNode
  | Import
  | Assign
  | Block
  | Branch
  | Loop
  | Try
  | Exit
  | Opaque;

/** `null` stands for null, undefined, None, nil and `()`. A regular expression is its source text. */
export type Constant = string | number | boolean | null;

export interface Literal extends Span {
  kind: "literal";
  value: Constant;
}

/** A Rust macro's name ends in `!`. Syntax that acts as a library call takes a name of its own, such as `$assert`. */
export interface Name extends Span {
  kind: "name";
  name: string;
}

/** `a.b`, `a::b`, `a?.b` and `a["b"]` have a string key, `a[0]` the key "0", and `a[i]` a node. */
export interface Member extends Span {
  kind: "member";
  object: Node;
  key: string | Node;
}

/** Also `new`, tagged templates, macros and JSX (a call of the component on a collection of its props). */
export interface Call extends Span {
  kind: "call";
  callee: Node;
  args: Node[];
  /** Parallel to `args`: the keyword of each argument that has one. */
  names?: (string | undefined)[];
  /** It ends an optional chain, so it may not happen: `a?.b()`. */
  optional?: boolean;
  /** It is a JSX element, so a runtime decides how often the callee runs and what comes of its result. */
  element?: boolean;
}

export type OperatorName =
  | "=="
  | "!="
  /** Identity. JavaScript's `===` is `==`. */
  | "is"
  | "<"
  | "<="
  | ">"
  | ">="
  | "not"
  | "and"
  | "or"
  /** (container, item): membership, substring, prefix, suffix, pattern match. */
  | "contains"
  /** (container, key): a lookup or search, where finding that key is the claim. */
  | "lookup"
  | "length"
  | "empty"
  | "type-of"
  /** (value, type) */
  | "instance-of"
  /** (value, variant): a Rust pattern that names an enum variant or struct. */
  | "variant"
  /** (value, name): `hasattr`. */
  | "has-member"
  /** `is_some()`, `Some(_)` */
  | "present"
  /** `is_ok()`, `Ok(_)`, `ExitStatus::success()` */
  | "succeeded"
  /** (path): a file is there. */
  | "exists"
  /** `unwrap()`, `expect(..)`, `?`: the payload, and a failure if there is none. */
  | "unwrap"
  /** What a pattern binds inside `Some(..)`, `Ok(..)` or `Err(..)`. It cannot fail. */
  | "payload"
  /** The same value in other clothes: `Boolean(x)`, `clone()`, `*p`, `Box::new(x)`, `Some(x)`, `Ok(x)`. */
  | "same"
  /** Go's `&x` and Rust's `&mut x`: whoever receives it can write to it. */
  | "reference"
  | "spread"
  | "await"
  /** In a Python fixture or context manager, what follows is teardown. */
  | "yield"
  /** (call): runs when the function ends. */
  | "defer"
  /** (call): runs beside the rest of the function, as with Go's `go`. */
  | "background"
  /** A claim that the compiler enforces: `satisfies`, `@ts-expect-error`, `var _ I = T{}`. */
  | "type-check"
  /** (parts…): text joined from a template or f-string. */
  | "concat"
  | "+"
  | "*"
  /** Any other computation whose result depends on the operands alone. */
  | "compute";

export interface Operator extends Span {
  kind: "operator";
  op: OperatorName;
  operands: Node[];
}

export interface Entry {
  /** Absent for a positional entry or a spread. */
  key?: string;
  value: Node;
}

/** A literal in a struct takes the type of its field. */
export interface Element extends Entry {
  type?: Node;
}

/**
 * A list, tuple, map, object or struct literal, or a Rust enum variant being built. As the target of an `assign` it
 * is a destructuring pattern.
 */
export interface Collection extends Span {
  kind: "collection";
  entries: Element[];
  /** The named struct or variant that is built. */
  type?: Node;
}

/** A declared type, reduced to what decides the strength of a check. Promises and futures are unwrapped. */
export interface TypeNote {
  /** `abstract` is a union, interface, trait object or `any`: the function chooses the concrete type. */
  shape: "nothing" | "boolean" | "unsigned" | "number" | "text" | "collection" | "abstract" | "named";
  /** An expression that resolves to the named type, pointers and type arguments removed. */
  name?: Node;
  /** `Option<T>`, `T | null`, a pointer. */
  optional?: boolean;
  /** `Result<T>`, or a last result of type `error`. With the shape `nothing`, success is the whole result. */
  fallible?: boolean;
  /** It mentions a type that the file imports, in a language whose tests run without being compiled. */
  imported?: boolean;
  /** Each of Go's several results; the note itself describes the first. */
  parts?: TypeNote[];
}

export interface Parameter {
  /** A name, or a collection pattern. */
  target: Node;
  type?: TypeNote;
  fallback?: Node;
  /** Takes all remaining positional arguments, or all remaining keywords. */
  rest?: "positional" | "named";
}

export interface FunctionNode extends Span {
  kind: "function";
  name?: string;
  /** Without the receiver. */
  params: Parameter[];
  /** The name that the receiver is bound to: `this`, `self`, `cls`, or Go's choice. Arrow functions have none. */
  receiver?: string;
  /** An expression body, or a Rust tail expression, ends in an `exit`. */
  body: Node[];
  returns?: TypeNote;
  /** Outermost first. */
  decorators?: Node[];
  async?: boolean;
  /** It runs only as far as its caller asks, and its `yield` is written as an `await`. */
  stepwise?: boolean;
  /** A getter or `@property`: reading it calls it. */
  getter?: boolean;
}

/** A class, struct, enum, interface or trait. Go's embedded fields are bases. */
export interface ClassNode extends Span {
  kind: "class";
  name: string;
  bases: Node[];
  /** Methods and initialised fields. The constructor's key is `constructor`. */
  members: Required<Entry>[];
  /** Declared fields in order. */
  fields?: { name: string; type?: TypeNote }[];
  decorators?: Node[];
}

/** Evaluates to a module. `import { a as b }` is `b = member(import, "a")`. */
export interface Import extends Span {
  kind: "import";
  specifier: string;
}

/** Every declaration is one too. `a += b` is `a = a + b`; `a, b := f()` has a collection as its target. */
export interface Assign extends Span {
  kind: "assign";
  /** A name (`_` discards), a member, or a collection pattern. */
  target: Node;
  value: Node;
  /** Makes a new variable in the current scope. Otherwise the nearest one of that name is written. */
  declares?: boolean;
  type?: TypeNote;
}

/** Its value is that of its last node. */
export interface Block extends Span {
  kind: "block";
  body: Node[];
  /** Python's `with manager as target`: the manager is in force for the body. */
  manager?: Node;
  target?: Node;
}

/** Also a ternary, and each arm of a `switch`, `match` or `select`, chained through `otherwise`. */
export interface Branch extends Span {
  kind: "branch";
  condition: Node;
  consequent: Node[];
  otherwise: Node[];
}

/** Also a comprehension, whose value is made of the last node of its body. */
export interface Loop extends Span {
  kind: "loop";
  /** `for target of over`. `index` takes Go's first range variable and JavaScript's `for…in` key. */
  over?: Node;
  target?: Node;
  index?: Node;
  condition?: Node;
  body: Node[];
  /** It is a generator expression. */
  lazy?: boolean;
}

export interface Handler extends Span {
  /** The types caught; empty catches everything. */
  catches: Node[];
  target?: Node;
  body: Node[];
}

export interface Try extends Span {
  kind: "try";
  body: Node[];
  handlers: Handler[];
  /** Python's `else`. */
  otherwise: Node[];
  finalizer: Node[];
}

/** A Rust function that returns `Err(..)` straight out of a test is a `throw`. Several results are one collection. */
export interface Exit extends Span {
  kind: "exit";
  how: "return" | "throw" | "break" | "continue";
  value?: Node;
}

/** Syntax that is not modelled. Its children still run, and its value is unknown. */
export interface Opaque extends Span {
  kind: "opaque";
  children: Node[];
  /** Set when it may hide a check, such as a macro whose arguments do not parse. The test becomes unknown. */
  reason?: string;
}

export interface Module {
  /** A file's path, or whatever else `Workspace.resolve` gives: a Go package, an inline Rust module. */
  id: string;
  file: string;
  /**
   * Top-level statements. A method declared apart from its type (Go, Rust) is assigned to the name `Type.method`.
   * Function declarations and anything else that the language hoists come first.
   */
  body: Node[];
  /** Exported name to expression. When absent, every top-level name is exported. */
  exports?: Map<string, Node>;
  /** CommonJS `module.exports = value`. */
  whole?: Node;
  /** Modules whose names are all brought in: in scope when `exports` is absent, re-exported otherwise. */
  wildcards: Node[];
  comments: Span[];
  /** Stretches with a syntax error that the parser recovered from. */
  damaged: Span[];
  /** A loop has one set of variables for all its turns, as before Go 1.22. */
  sharesLoopVariables?: boolean;
  /** The minor version of the language that its manifest asks for. */
  minor?: number;
  /** Why nothing could be read, as a phrase. */
  unreadable?: string;
}
