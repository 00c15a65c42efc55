import type { Api, Libraries } from "../../../core/model/library.js";
import {
  all,
  does,
  giving,
  givingIfBuiltIn,
  HARMLESS,
  LOG,
  leadsTo,
  PROMISE_METHODS,
  pure,
  TEXT_MATCH,
} from "./meanings.js";

const COMPUTE = pure("compute");
const EACH = does({ is: "operator", op: "compute", each: true });

const ENVIRONMENT = { read: true, does: { is: "environment" } } as const;

export const BUILTIN_GLOBALS: Api = {
  console: leadsTo("js.console"),
  process: leadsTo("js.process"),
  "import.meta": leadsTo("js.meta"),
  Promise: leadsTo("js.Promise"),
  Object: leadsTo("js.Object"),
  Array: leadsTo("js.Array"),
  Math: leadsTo("js.Math"),
  ...all("JSON String Number BigInt", leadsTo("js.pure")),
  $element: HARMLESS,
  Boolean: pure("same"),
  structuredClone: pure("same"),
  ...all(
    "parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent atob btoa",
    COMPUTE,
  ),
  // mocha lets its process run on, and an exception in a timer then fails the run.
  setTimeout: { does: { is: "sleep" }, task: { carrier: "background", unless: ["mocha"] } },
  ...all(
    `Date RegExp Map Set WeakMap WeakSet TextEncoder TextDecoder URL URLSearchParams AbortController AbortSignal
     Error TypeError RangeError SyntaxError ReferenceError URIError EvalError AggregateError DOMException
     Buffer ArrayBuffer SharedArrayBuffer DataView Uint8Array Uint8ClampedArray Uint16Array Uint32Array Int8Array
     Int16Array Int32Array Float32Array Float64Array BigInt64Array BigUint64Array
     Intl NaN Infinity clearTimeout clearInterval clearImmediate`,
    giving("platform", leadsTo("plain")),
  ),
  ...all("fetch WebSocket", does({ is: "network", address: 0 })),
  ...all(
    `setInterval setImmediate queueMicrotask requestAnimationFrame WeakRef Symbol Proxy Reflect Function eval
     Request Response Headers FormData Blob File FileReader
     ReadableStream WritableStream TransformStream Event CustomEvent EventTarget MouseEvent KeyboardEvent MessageChannel
     ErrorEvent MessageEvent StorageEvent ProgressEvent PointerEvent TouchEvent FocusEvent InputEvent WheelEvent
     PromiseRejectionEvent MutationObserver ResizeObserver IntersectionObserver XMLHttpRequest Worker BroadcastChannel
     performance crypto globalThis global window self navigator location history localStorage sessionStorage
     getComputedStyle HTMLElement Element Node Image DOMParser require module exports __dirname __filename Bun`,
    leadsTo("plain"),
  ),
  document: leadsTo("js.document"),
};

/** Members of strings, arrays, maps, sets, regular expressions and promises. */
export const BUILTIN_METHODS: Api = {
  ...all("includes has test", pure("contains")),
  ...all("startsWith endsWith", TEXT_MATCH),
  ...all("hasOwnProperty", pure("has-member")),
  ...all("find findLast", givingIfBuiltIn("optional", pure("lookup"))),
  match: givingIfBuiltIn("nullable", pure("lookup")),
  ...all("exec closest", pure("lookup")),
  querySelector: giving("nullable", pure("lookup")),
  forEach: EACH,
  ...all("map flatMap", givingIfBuiltIn("list", EACH)),
  ...all("filter split", givingIfBuiltIn("list", COMPUTE)),
  ...all("push unshift", does({ is: "store" })),
  ...PROMISE_METHODS,
  ...all(
    `reduce reduceRight some every findIndex findLastIndex indexOf lastIndexOf join concat slice flat
     toSorted toReversed at keys values entries trim trimStart trimEnd toLowerCase toUpperCase
     replace replaceAll substring substr charAt charCodeAt padStart padEnd repeat toFixed toString localeCompare`,
    COMPUTE,
  ),

  listen: does({ is: "network", address: 0 }),
};

export const BUILTIN_MEMBERS: Api = {
  ...all("stat lstat", giving("file-facts")),
  getElementById: giving("nullable"),
  ...all("querySelectorAll getElementsBy*", giving("list")),
  ...all("sort reverse", givingIfBuiltIn("receiver")),
  ...all("status statusCode exitCode code", giving("status")),
};

const PLAIN_NODE_MODULES = `async_hooks buffer cluster crypto dgram diagnostics_channel dns dns/promises domain events
  fs/promises module os perf_hooks querystring readline readline/promises stream
  stream/consumers stream/promises stream/web string_decoder tty url util util/types v8 vm worker_threads zlib sqlite`;

export const BUILTINS: Libraries = {
  modules: {
    ...all(PLAIN_NODE_MODULES, "plain"),
    ...all("path path/posix path/win32", "node.path"),
    ...all("http https http2 net tls", "node.net"),
    ...all("child_process execa cross-spawn tinyexec", "node.spawn"),
    ...all("fs fs-extra graceful-fs", "node.fs"),
    ...all("timers timers/promises", "node.timers"),
    process: "js.process",
    console: "js.console",
  },
  apis: {
    "js.document": all("body documentElement", giving("root", leadsTo("plain"))),
    "js.console": {
      assert: does({ is: "inert", reason: "only-prints" }),
      "*": LOG,
    },
    "js.process": { env: ENVIRONMENT, exit: does({ is: "fail" }), "*": leadsTo("plain") },
    "js.meta": { env: ENVIRONMENT, vitest: leadsTo("vitest"), "*": leadsTo("plain") },
    "js.Promise": {
      ...all("() withResolvers", does({ is: "promise" })),
      ...all("resolve all any", pure("same")),
      race: does({ is: "operator", op: "same", races: true }),
      "*": HARMLESS,
    },
    "js.Object": {
      is: pure("is"),
      hasOwn: pure("has-member"),
      ...all("freeze seal", pure("same")),
      ...all("keys values entries fromEntries getOwnPropertyNames", COMPUTE),
      "*": leadsTo("plain"),
    },
    "js.Array": { isArray: pure("instance-of"), ...all("from of", COMPUTE), "()": HARMLESS, "*": leadsTo("plain") },
    "js.Math": { random: HARMLESS, "*": COMPUTE },
    "js.pure": { "()": COMPUTE, "*": COMPUTE },
    // The other two start from the current folder.
    "node.path": { ...all("resolve relative", leadsTo("plain")), "*": giving("platform", leadsTo("plain")) },
    "node.fs": { ...all("existsSync pathExists pathExistsSync", pure("exists")), "*": leadsTo("plain") },
    "node.net": {
      ...all("get request connect createConnection", does({ is: "network", address: 0 })),
      "*": leadsTo("plain"),
    },
    "node.spawn": all("() *", does({ is: "spawn" })),
    "node.timers": { setTimeout: does({ is: "sleep" }), "*": leadsTo("plain") },
  },
};
