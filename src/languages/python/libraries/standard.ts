import type { Api, Meaning } from "../../../core/model/library.js";
import {
  check,
  constant,
  each,
  giving,
  HARMLESS,
  LOG,
  LOGGER,
  named,
  namespace,
  operates,
  PLAIN,
  TIME_LIMIT,
  words,
} from "./meanings.js";

export const STANDARD_MODULES =
  words(`__future__ _thread abc argparse array ast asyncio atexit base64 bdb binascii bisect
  builtins bz2 cProfile calendar cgi cmath cmd code codecs collections colorsys compileall concurrent configparser
  contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest
  email encodings enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass
  gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imp importlib inspect io ipaddress itertools json
  keyword linecache locale logging lzma mailbox marshal math mimetypes mmap msvcrt multiprocessing netrc ntpath numbers
  operator optparse os pathlib pdb pickle pkgutil platform plistlib posixpath pprint pstats pty pwd py_compile pydoc
  queue random re reprlib resource runpy sched secrets select selectors shelve shlex shutil signal site smtplib socket
  socketserver sqlite3 ssl stat statistics string struct subprocess symtable sys sysconfig tarfile tempfile termios
  textwrap threading time timeit token tokenize tomllib traceback tracemalloc tty types typing unicodedata urllib uuid
  venv warnings weakref webbrowser winreg wsgiref xml xmlrpc zipfile zipimport zlib zoneinfo`);

const SLEEP: Meaning = { does: { is: "sleep" } };
const SPAWN: Meaning = { does: { is: "spawn" } };
const TASK: Meaning = { task: { carrier: "handle" } };
const CONNECTS: Meaning = { does: { is: "network", address: 0 } };

const STATUS_CODES = { OK: 200, CREATED: 201, ACCEPTED: 202, NO_CONTENT: 204 };

/** Only the successes are spelt out: any other status is a claim of its own. */
export function statusCodes(nameOf: (name: string, code: number) => string): Api {
  const constants = Object.entries(STATUS_CODES).map(([name, value]): [string, Meaning] => [
    nameOf(name, value),
    constant(value),
  ]);
  return { ...Object.fromEntries(constants), "*": PLAIN };
}

/** Each API here is the module of the same name, or a part of one. */
export const STANDARD_APIS: Record<string, Api> = {
  os: {
    environ: { read: true, does: { is: "environment" } },
    getenv: { does: { is: "environment", name: named("key", 0) } },
    path: namespace("os.path"),
    ...each("system popen", SPAWN),
    ...each("listdir makedirs mkdir remove rename unlink", giving("files", PLAIN)),
    "*": PLAIN,
  },

  "os.path": {
    ...each("exists isfile isdir lexists", operates("exists")),
    ...each("join basename dirname splitext", giving("platform", PLAIN)),
    "*": PLAIN,
  },
  time: { sleep: SLEEP, ...each("time perf_counter monotonic", giving("platform", PLAIN)), "*": PLAIN },
  asyncio: {
    sleep: SLEEP,
    ...each("run shield", operates("await")),
    wait_for: { ...operates("await"), deadline: "raises" },
    ...each("timeout timeout_at", TIME_LIMIT),
    ...each("create_task ensure_future gather", TASK),
    ...each("create_subprocess_exec create_subprocess_shell", SPAWN),
    "*": PLAIN,
  },
  threading: { ...each("Thread Timer", { gives: "threading.Thread", task: { carrier: "thread" } }), "*": PLAIN },
  "threading.Thread": { ...each("start join", { gives: "plain" }), "*": PLAIN },
  concurrent: { futures: namespace("concurrent.futures"), "*": PLAIN },
  "concurrent.futures": { ThreadPoolExecutor: { gives: "concurrent.futures.Executor" }, "*": PLAIN },
  "concurrent.futures.Executor": { ...each("submit map", TASK), "*": PLAIN },
  re: { ...each("search match fullmatch findall", operates("lookup")), compile: { gives: "re.Pattern" }, "*": PLAIN },
  "re.Pattern": { ...each("search match fullmatch findall", giving("answer", operates("lookup"))), "*": PLAIN },
  socket: { socket: { gives: "socket.socket" }, ...each("create_connection create_server", CONNECTS), "*": PLAIN },
  "socket.socket": { ...each("bind connect connect_ex", CONNECTS), "*": PLAIN },
  urllib: { request: namespace("urllib.request"), "*": PLAIN },
  "urllib.request": { urlopen: CONNECTS, "*": PLAIN },
  http: { HTTPStatus: namespace("http.HTTPStatus"), server: namespace("http.server"), "*": PLAIN },
  "http.HTTPStatus": statusCodes((name) => name),
  "http.server": { ...each("HTTPServer ThreadingHTTPServer", CONNECTS), "*": PLAIN },
  socketserver: { ...each("TCPServer UDPServer ThreadingTCPServer", CONNECTS), "*": PLAIN },
  subprocess: {
    ...each("run call Popen check_call check_output getoutput getstatusoutput", SPAWN),

    "*": PLAIN,
  },
  runpy: each("run_module run_path", SPAWN),
  contextlib: {
    suppress: { does: { is: "capture", catches: 0 } },
    ...each("closing aclosing nullcontext", operates("same")),
    "*": PLAIN,
  },
  weakref: { ref: { gives: "weakref.ref" }, "*": PLAIN },
  "weakref.ref": { "()": giving("answer", PLAIN), "*": PLAIN },
  doctest: { ...each("DocTestSuite DocFileSuite", { does: { is: "delegate" } }), "*": PLAIN },
  logging: {
    ...each("debug info warning error exception critical", LOGGER),
    getLogger: { gives: "logging" },
    "*": PLAIN,
  },
  warnings: {
    // To make warnings errors is the usual way to assert that there is none.
    ...each("simplefilter filterwarnings catch_warnings", {
      ...HARMLESS,
      cases: { at: named("action", 0), of: { error: check("satisfies", {}, "plain") } },
    }),
    "*": PLAIN,
  },
  pprint: { pprint: LOG, "*": PLAIN },
  traceback: { "print_*": LOG, "*": PLAIN },
  typing: {
    assert_type: check("compiles", { subject: 0, expected: 1 }),
    assert_never: { does: { is: "fail" } },
    "*": PLAIN,
  },
};
