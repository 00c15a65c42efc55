// Records the values that a test holds. It is the body of a function that runs inside the test file's own realm.
// biome-ignore-all lint/correctness/noUndeclaredVariables: `journal` is that function's parameter
const MAX_ITEMS = 8;
const MAX_FIELDS = 40;
const MAX_DEPTH = 4;
const MAX_TEXT = 2000;
const MINUTE = 60_000;
const OTHER = { is: "other" };
// Taken now, before a test can replace them.
const { openSync, writeSync } = process.getBuiltinModule("fs");
const { stringify } = JSON;
const descriptor = openSync(journal, "a");

function describe(value, depth) {
  if (value === null || value === undefined) return { is: "nothing", value: String(value) };
  if (typeof value === "string") return { is: "text", value: value.slice(0, MAX_TEXT) };
  if (typeof value === "boolean") return { is: "boolean", value };
  if (typeof value === "number")
    return Number.isFinite(value) && !Object.is(value, -0) ? { is: "number", value: String(value) } : OTHER;
  if (typeof value !== "object" || depth > MAX_DEPTH) return OTHER;
  if (Array.isArray(value)) {
    const items = Array.from(value.slice(0, MAX_ITEMS), (item) => describe(item, depth + 1));
    return { is: "list", length: value.length, items };
  }
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind === "Error") return { is: "error", value: String(value.message) };
  if (/^\w+\d+Array$/.test(kind)) return { is: "object", entries: [["length", describe(value.length, depth)]] };
  if (kind === "Map" || kind === "Set") return { is: "object", entries: [["size", describe(value.size, depth)]] };
  if (/^(HTML|SVG)\w*Element$/.test(kind))
    return { is: "object", entries: [["textContent", describe(value.textContent, depth)]] };
  if (kind === "Response" || kind === "URL") {
    const key = kind === "URL" ? "href" : "status";
    return { is: "object", entries: [[key, describe(value[key], depth)]] };
  }
  // React's own fields are not for a test to read.
  if (kind !== "Object" || "$$typeof" in value) return OTHER;
  const prototype = Object.getPrototypeOf(value);
  const isLiteral = prototype !== null && Object.getPrototypeOf(prototype) === null;
  // A getter may do anything, and an underscore marks what is private.
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([key, field]) => field.enumerable && "value" in field && !/^[_$]/.test(key))
    .slice(0, MAX_FIELDS);
  return {
    is: "object",
    plain: isLiteral && fields.length === Reflect.ownKeys(value).length,
    entries: fields.map(([key, field]) => [key, describe(field.value, depth + 1)]),
  };
}

function safely(value) {
  try {
    return describe(value, 0);
  } catch {
    return OTHER;
  }
}

const shift = Number(process.env.CRUCIBLE_CLOCK_SHIFT ?? 0) * 1000;
const { now } = Date;
const shifted = () => now() + shift;
if (shift) {
  const Real = Date;
  Real.now = shifted;
  globalThis.Date = new Proxy(Real, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [shifted()], newTarget),
  });
}

// Two runs say little about a result that turns on the hour or the day of the week.
let calendar = false;
for (const name of ["getHours", "getUTCHours", "getDay", "getUTCDay", "getMonth", "getUTCMonth"]) {
  const real = Date.prototype[name];
  Date.prototype[name] = function () {
    calendar ||= shift !== 0 && Math.abs(this - shifted()) < MINUTE;
    return real.call(this);
  };
}

// Code that cannot reach a server often gives a fallback, which must not be pinned.
let remote = false;
const { prototype: socket } = process.getBuiltinModule("net").Socket;
const { connect } = socket;
socket.connect = function (...args) {
  const [first, second] = args.flat();
  const host = first?.host ?? second;
  if (typeof host === "string" && !/^(localhost|127\.|::1?$|0\.0\.0\.0)/.test(host)) remote = true;
  return connect.apply(this, args);
};

// What another program gives, or that it is missing, is for the machine to say.
let installed;
const programs = process.getBuiltinModule("child_process");
const noting = (real) =>
  new Proxy(real, {
    apply(_, self, args) {
      if (!/\bnode\b/.test(args[0]?.args ?? args[0])) installed = "needed";
      return real.apply(self, args);
    },
  });
programs.ChildProcess.prototype.spawn = noting(programs.ChildProcess.prototype.spawn);
for (const name of ["spawnSync", "execSync", "execFileSync"]) programs[name] = noting(programs[name]);
process.getBuiltinModule("module").syncBuiltinESMExports();

// Code that takes a wrong type or has no database often catches the error and gives a fallback. Only a debugger sees that.
const SLIP = /^(Type|Reference)Error: (?!Invalid URL).*(?=\n +at (?!.*(node_modules|node:)))/;
const OUTAGE = /^.*(ECONNREFUSED|export is defined on the .* mock).*/;
let caught;
const session = new (process.getBuiltinModule("inspector").Session)();
session.connect();
session.on("Debugger.paused", ({ params: { data } }) => {
  const [message] = OUTAGE.exec(data?.description) ?? SLIP.exec(data?.description) ?? [];
  caught ??= message && { message, isSetup: OUTAGE.test(message) };
});

// With no values, it opens the call.
globalThis.crucibleRecorder = (id, ...values) => {
  // The debugger is slow to start, and only what the first run catches is read.
  if (!shift) {
    session.post("Debugger.enable", { maxScriptsCacheSize: 0 });
    session.post("Debugger.setPauseOnExceptions", { state: values.length > 0 ? "none" : "all" });
  }
  if (values.length === 0) {
    caught = undefined;
    return;
  }
  writeSync(descriptor, `${stringify({ id, values: values.map(safely), remote, calendar, installed, caught })}\n`);
  remote = calendar = false;
  installed = caught = undefined;
};
