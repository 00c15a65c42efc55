import type { Api, Libraries, Meaning } from "../../../core/model/library.js";
import { constant, each, FATAL, giving, HARMLESS, LOG, LOGGER, operator, TEXT_MATCH } from "./table.js";

const ROOTS = `archive bufio cmp compress container context crypto database debug embed encoding expvar flag go hash html
  image index io iter math mime net os path plugin runtime sort structs sync syscall text unicode unique unsafe weak
  log regexp time`;

const STATUSES: Record<number, string> = {
  100: "Continue SwitchingProtocols Processing EarlyHints",
  200: "OK Created Accepted NonAuthoritativeInfo NoContent ResetContent PartialContent MultiStatus AlreadyReported",
  300: "MultipleChoices MovedPermanently Found SeeOther NotModified UseProxy",
  307: "TemporaryRedirect PermanentRedirect",
  400: `BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable ProxyAuthRequired
    RequestTimeout Conflict Gone LengthRequired PreconditionFailed RequestEntityTooLarge RequestURITooLong
    UnsupportedMediaType RequestedRangeNotSatisfiable ExpectationFailed Teapot`,
  421: "MisdirectedRequest UnprocessableEntity Locked FailedDependency TooEarly UpgradeRequired",
  428: "PreconditionRequired TooManyRequests",
  500: "InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout HTTPVersionNotSupported",
};

/** Each row of `STATUSES` counts up from its key. */
function statusConstants(): Api {
  return Object.fromEntries(
    Object.entries(STATUSES).flatMap(([first, names]) =>
      names.split(/\s+/).map((name, index) => [`Status${name}`, constant(Number(first) + index)]),
    ),
  );
}

function network(address: number): Meaning {
  return { does: { is: "network", address } };
}

const COMPUTE = operator("compute");
const TEXT: Api = {
  ...each("Contains HasPrefix HasSuffix", TEXT_MATCH),
  ...each("ContainsAny ContainsRune", operator("contains")),
  Count: giving("count", COMPUTE),
  ...each("Equal EqualFold", operator("==")),
  ...each("Compare Index LastIndex Join Repeat Replace ReplaceAll Fields Split SplitN", COMPUTE),
  ...each("ToLower ToUpper Trim TrimSpace TrimPrefix TrimSuffix TrimLeft TrimRight", COMPUTE),
};

const PACKAGES: Record<string, Api> = {
  bytes: TEXT,
  strings: TEXT,
  errors: { Is: operator("=="), As: operator("lookup"), New: { kind: { is: "error" } } },
  // `Sprint` is left out: it is mostly there to run a production type's `String` method.
  fmt: { ...each("Print Printf Println", LOG), Errorf: { ...LOG, kind: { is: "error" } }, Sprintf: COMPUTE },
  log: { "Print*": LOGGER, "Fatal*": FATAL, "Panic*": { does: { is: "fail" } } },
  "log/slog": each("Debug Info Warn Error", LOGGER),
  maps: { Equal: operator("=="), Clone: operator("same") },
  math: each("Abs Ceil Floor Max Min Pow Round Sqrt", COMPUTE),
  net: each("Listen ListenPacket Dial DialTimeout", network(1)),
  "net/http": { ...statusConstants(), ...each("Get Head Post PostForm ListenAndServe ListenAndServeTLS", network(0)) },
  os: {
    ...each("Getenv LookupEnv", { does: { is: "environment", name: 0 } }),
    ...each("Create Mkdir MkdirAll ReadDir ReadFile Remove RemoveAll Rename Stat WriteFile", giving("files")),
    ...each("CreateTemp MkdirTemp", giving("scratch")),
    StartProcess: { does: { is: "spawn" } },
  },
  "os/exec": each("Command CommandContext", { does: { is: "spawn" } }),
  "path/filepath": each("Base Clean Dir Ext Join", giving("platform")),
  reflect: { DeepEqual: operator("=="), TypeOf: operator("type-of") },
  slices: { Equal: operator("=="), Contains: operator("contains"), Clone: operator("same") },
  strconv: {
    ...each("Itoa Quote FormatInt FormatBool FormatFloat", COMPUTE),
    ...each("Atoi Parse*", giving("platform")),
  },
  time: {
    Sleep: { does: { is: "sleep" } },
    ...each("Date Now Parse ParseDuration Since Unix", giving("platform")),
    Nanosecond: constant(1),
    Microsecond: constant(1e3),
    Millisecond: constant(1e6),
    Second: constant(1e9),
    Minute: constant(60e9),
    Hour: constant(3600e9),
    Duration: operator("same"),
  },
};

export const STANDARD: Libraries = {
  modules: {
    ...each(ROOTS, "plain"),
    ...each(ROOTS.replace(/\w+/g, "$&/*"), "plain"),
    ...Object.fromEntries(Object.keys(PACKAGES).map((path) => [path, `go.${path}`])),
    "golang.org/x/exp/slices": "go.slices",
    "golang.org/x/exp/maps": "go.maps",
    "github.com/pkg/errors": "go.errors",
  },
  apis: Object.fromEntries(Object.entries(PACKAGES).map(([path, api]) => [`go.${path}`, { ...api, "*": HARMLESS }])),
};
