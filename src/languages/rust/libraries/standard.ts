import type { Api, Meaning } from "../../../core/model/library.js";
import { COMMAND } from "./assert-cmd.js";
import { builder, does, each, giving, namespace, operates, PLAIN } from "./meanings.js";
import { PRELUDE_MACROS } from "./prelude.js";

/** The standard library, and the async runtimes that mirror it. */

const CAPTURE = does({ is: "capture" });
const SPAWN: Meaning = { ...CAPTURE, task: { carrier: "outcome" } };
const SLEEP = does({ is: "sleep" });
const NETWORK = does({ is: "network", address: 0 });
const TASKS: Api = { ...each("spawn spawn_blocking spawn_local", SPAWN), sleep: SLEEP };

const MODULES: Api = {
  "*": PLAIN,
  ...each("thread task", namespace("std.thread")),
  net: namespace("std.net"),
  process: namespace("std.process"),
};

export const STANDARD: Record<string, Api> = {
  std: {
    ...MODULES,
    ...PRELUDE_MACROS,
    env: namespace("std.env"),
    fs: giving("files", PLAIN),
    time: giving("platform", PLAIN),
    panic: namespace("std.panic"),
    hint: namespace("std.hint"),
    ...each("collections sync rc cell boxed vec string path borrow", namespace("std.types")),
  },
  "std.types": {
    "*": PLAIN,
    ...each("Vec VecDeque String HashMap HashSet BTreeMap BTreeSet PathBuf", namespace("std.container")),
    // A `Cell` or `RefCell` is left out: it changes through any reference, so it is no literal.
    ...each("Box Arc Rc Mutex RwLock", namespace("std.pointer")),
  },
  "std.container": each("new from", operates("same")),
  "std.pointer": each("new pin clone", operates("same")),
  "std.hint": { black_box: operates("same") },
  "std.env": { ...each("var var_os", does({ is: "environment", name: 0 })), temp_dir: giving("scratch") },
  "std.panic": {
    catch_unwind: CAPTURE,
    ...each("resume_unwind panic_any", does({ is: "fail" })),
  },
  "std.thread": { ...TASKS, scope: does({ is: "run" }) },
  "std.net": each("TcpListener TcpStream UdpSocket", namespace("std.socket")),
  "std.socket": each("bind connect", NETWORK),
  "std.process": { Command: namespace("std.command-type"), ...each("exit abort", does({ is: "fail", soft: true })) },
  "std.command-type": each("new cargo_bin", does({ is: "spawn" }, "std.command")),
  "std.command": builder("std.command", COMMAND),
  tokio: { ...MODULES, ...TASKS, time: namespace("tokio.time"), sync: namespace("std.types") },
  "tokio.time": {
    sleep: SLEEP,
    ...each("timeout timeout_at", { deadline: "returns" }),
    ...each("pause advance", does({ is: "fake-timers" })),
  },
  reqwest: { "*": PLAIN, get: NETWORK, blocking: namespace("reqwest") },
};
