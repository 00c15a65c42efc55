import type { Api } from "../../../core/model/library.js";
import { check, constant, each, giving, givingIfBuiltIn, LOG, operates, PLAIN, TEXT_MATCH } from "./meanings.js";
import { MOCK_ASSERTIONS } from "./mock.js";

const EXCEPTIONS = `BaseException BaseExceptionGroup Exception ExceptionGroup ArithmeticError AssertionError AttributeError
  BlockingIOError BrokenPipeError BufferError ChildProcessError ConnectionAbortedError ConnectionError
  ConnectionRefusedError ConnectionResetError EOFError EnvironmentError FileExistsError FileNotFoundError
  FloatingPointError GeneratorExit IOError ImportError IndentationError IndexError InterruptedError IsADirectoryError
  KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplementedError
  OSError OverflowError PermissionError ProcessLookupError RecursionError ReferenceError RuntimeError StopAsyncIteration
  StopIteration SyntaxError SystemError SystemExit TimeoutError TypeError UnboundLocalError UnicodeDecodeError
  UnicodeEncodeError UnicodeError ValueError ZeroDivisionError Warning BytesWarning DeprecationWarning FutureWarning
  ImportWarning PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning UserWarning`;

const globals: Api = {
  $assert: check("truthy", { subject: 0, message: 1 }),
  // A test module is imported, so its `if __name__ == "__main__"` never holds.
  __name__: constant("__module__"),
  len: operates("length"),
  isinstance: operates("instance-of"),
  hasattr: operates("has-member"),
  callable: operates("present"),
  type: operates("type-of"),
  bool: operates("same"),
  ...each("print breakpoint", LOG),
  ...each("enumerate reversed zip", giving("generator", operates("compute"))),
  ...each("max min sorted", giving("platform", PLAIN)),
  open: giving("files", PLAIN),
  ...each("filter map", giving("generator")),
  ...each(
    `abs all any ascii bin bytearray bytes chr complex dict divmod float format frozenset hash hex id int
    issubclass list oct ord pow range repr round set slice str sum tuple`,
    operates("compute"),
  ),
  ...each(
    `_ __builtins__ __debug__ __doc__ __file__ __import__ __package__ aiter anext classmethod compile delattr dir
    Ellipsis exit getattr globals help input iter locals memoryview next NotImplemented object
    property quit setattr staticmethod vars ${EXCEPTIONS}`,
    PLAIN,
  ),
};

const methods: Api = {
  ...MOCK_ASSERTIONS,
  ...each("startswith endswith", TEXT_MATCH),
  count: givingIfBuiltIn("count", operates("compute")),
  ...each("__contains__ issuperset", operates("contains")),
  ...each("get find rfind index __getitem__", operates("lookup")),
  ...each("append appendleft extend insert add update put put_nowait setdefault", { does: { is: "store" } }),
  ...each("exists is_file is_dir", operates("exists")),

  ...each(
    `capitalize casefold copy decode encode format isalnum isalpha isdigit islower isspace issubset isupper items join
    keys lower lstrip partition removeprefix removesuffix replace rsplit rstrip split splitlines strip title upper values`,
    operates("compute"),
  ),
  ...each("raise_for_status check_returncode", check("status")),
};

const members: Api = {
  ...each("sort reverse", givingIfBuiltIn("nothing")),
  start: giving("patched"),
  next: giving("first"),
  ...each("filter filter_by exclude where", giving("selection")),
  ...each("tzinfo utcoffset", giving("answer")),
  import_module: giving("module"),
  ...each("finditer iterdir rglob", giving("generator")),
  ...each("status status_code returncode exit_code exitcode code ret", giving("status")),
};

export const BUILTIN_APIS = { globals, methods, members };
