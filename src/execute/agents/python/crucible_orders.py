"""The orders, the journal, and the state of the run. `protocol.ts` describes the first two."""

import errno
import json
import os
import traceback

import pytest

# Bound now, before a test can patch them.
_write, _encode = os.write, json.JSONEncoder().encode

ORDERS_FILE = os.environ.pop("CRUCIBLE_ORDERS")
with open(ORDERS_FILE, encoding="utf-8") as _file:
    ORDERS = json.load(_file)
MODE, ROOT = ORDERS["mode"], ORDERS["root"]
PRODUCTION = set(ORDERS.get("production") or [])
JOURNAL = os.open(ORDERS["journal"], os.O_WRONLY | os.O_APPEND)
MAX_DETAIL = 200
MAX_MESSAGE = 2000
MAX_CAUSES = 4
FAULTS = (
    TypeError,
    AttributeError,
    LookupError,
    NameError,
    ArithmeticError,
    RecursionError,
    MemoryError,
    UnicodeError,
    StopIteration,
)


def note(kind, **entry):
    _write(JOURNAL, (_encode({"is": kind, **{key: value for key, value in entry.items() if value}}) + "\n").encode())


def path_of(absolute):
    absolute = str(absolute)
    return absolute[len(ROOT) + 1 :].replace(os.sep, "/") if absolute.startswith(ROOT + os.sep) else ""


def shorten(text):
    return text.strip().split("\n")[0].replace(ROOT + os.sep, "")[:MAX_DETAIL]


def messages_of(error, depth=0):
    """The whole messages of an error and of those behind it."""
    if error is None or depth > MAX_CAUSES:
        return ""
    own = "".join(traceback.format_exception_only(type(error), error))[:MAX_MESSAGE]
    return own + messages_of(error.__cause__ or error.__context__, depth + 1)


def is_crash(error, mutation):
    """Whether the error came of a wrong value upsetting other code, and not of a check."""
    ours = [path_of(frame.f_code.co_filename) in PRODUCTION for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, (AssertionError, pytest.fail.Exception)):
        return ours[-1]
    # Outside the sandbox the write would have worked, and the test might have passed.
    if isinstance(error, OSError) and error.errno == errno.EROFS:
        return True
    # A result from an earlier run may be closed or spent.
    return isinstance(error, FAULTS) or any(ours) or mutation.stand_in == {"is": "replay"}


def place_of(error):
    """A `Failure`: where the error was raised, and whether by an assertion."""
    frames = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__)][::-1]
    sites = [{"file": path_of(frame.f_code.co_filename), "line": line} for frame, line in frames]
    own = [site for site in sites if site["file"] and "site-packages/" not in site["file"]]
    # A check that reads a file also checks that the file is there.
    is_own = sites[:1] == own[:1] or isinstance(error, FileNotFoundError)
    library = {} if is_own else {"library": frames[0][0].f_globals.get("__name__", "")}
    return {"sites": own, "assertion": isinstance(error, (AssertionError, pytest.fail.Exception)), **library}


class Ending:
    """How one run of a case ended."""

    def __init__(self):
        self.failed = self.skipped = False
        self.errors = []
        self.seconds = 0

    @property
    def green(self):
        return not self.failed and not self.skipped


class State:
    ending = Ending()
    # What runs outside any one test, by test file or by fixture name.
    shared = {}
    early = None
    django = None
    # What has been reported as run outside the tests.
    reported = set()
