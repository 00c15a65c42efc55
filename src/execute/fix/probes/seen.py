"""Records the values that a test holds. It runs in a namespace of its own, which has `journal` and `root`."""

import dataclasses
import datetime
import decimal
import enum
import gc
import json
import math
import os
import sys
import time
import types

MAX_ITEMS = 8
MAX_FIELDS = 40
MAX_DEPTH = 4
MAX_TEXT = 2000
OTHER = {"is": "other"}

# Taken now, before a test can replace them.
descriptor = os.open(journal, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
write, dumps = os.write, json.dumps


def is_own(kind):
    path = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return path.startswith(root) and "site-packages" not in path


def fields_of(value):
    """Only stored fields are read, since a property may do anything."""
    kind = type(value)
    if hasattr(kind, "_fields") and isinstance(value, tuple):
        return list(zip(kind._fields, value))
    if dataclasses.is_dataclass(kind):
        return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(kind)]
    stored = getattr(value, "__dict__", {})
    if is_own(kind) or kind is types.SimpleNamespace:
        return list(stored.items())
    if hasattr(value, "status_code"):
        return [("status_code", value.status_code)] + [("data", stored["data"])] * ("data" in stored)
    return [("shape", value.shape)] if hasattr(kind, "shape") else None


def describe(value, depth):
    kind = type(value)
    if value is None:
        return {"is": "nothing", "value": "None"}
    if kind.__module__ in ("unittest.mock", "mock.mock") or depth > MAX_DEPTH:
        return OTHER
    if isinstance(value, enum.Enum):
        return {"is": "variant", "value": value.name, "type": kind.__name__}
    if kind is bool:
        return {"is": "boolean", "value": value}
    if kind is int or (isinstance(value, float) and math.isfinite(value)):
        return {"is": "number", "value": repr(value if kind is int else float(value))}
    if isinstance(value, str):
        return {"is": "text", "value": value[:MAX_TEXT]}
    if kind in (decimal.Decimal, datetime.date):
        return {"is": "text", "value": str(value), "isRendered": True}
    if isinstance(value, BaseException):
        return {"is": "error", "value": str(value)}
    if isinstance(value, dict):
        named = [(key, part) for key, part in value.items() if type(key) is str][:MAX_FIELDS]
        return {"is": "map", "size": len(value), "entries": [(key, describe(part, depth + 1)) for key, part in named]}
    if isinstance(value, list) or kind in (tuple, set, frozenset):
        items = [describe(item, depth + 1) for item in list(value)[:MAX_ITEMS]]
        form = {} if isinstance(value, list) else {"form": "tuple" if kind is tuple else "set"}
        return {"is": "list", "length": len(value), "items": items, **form}
    fields = None if callable(value) else fields_of(value)
    if fields is None:
        return OTHER
    public = [(name, part) for name, part in fields if name.isidentifier() and not name.startswith("_")]
    return {"is": "object", "entries": [(name, describe(part, depth + 1)) for name, part in public[:MAX_FIELDS]]}


def safely(value):
    try:
        return describe(value, 0)
    except Exception:
        return OTHER


def note_outside(event, args):
    """Code that cannot reach a server or start a program often gives a fallback, which must not be pinned."""
    if event in ("subprocess.Popen", "os.system") and caught and sys.executable not in os.fsdecode(args[0]):
        noticed["installed"] = "needed"
    # Whether a fixed port is free is for the machine to say.
    if event == "socket.bind" and isinstance(args[1], tuple) and args[1][1]:
        noticed.setdefault("installed", "asked")
    if event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(args[1], tuple)):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        host = host.decode() if isinstance(host, bytes) else str(host or "localhost")
        if not host.startswith(("localhost", "127.", "::", "0.0.0.0")):
            noticed["remote"] = True


noticed = {}
caught = {}
sys.addaudithook(note_outside)

# Code that takes a wrong type or has no database often catches the error and gives a fallback, which must not be pinned.
OUTAGES = {"ConnectionError", "OperationalError", "ProgrammingError"}
SLIPS = OUTAGES | {"TypeError", "AttributeError", "NameError"}
READS_VARIABLE = getattr(type(os.environ).__getitem__, "__code__", None)
disturbed = set()
tracers = []


def is_among(names, kind):
    return any(base.__name__ in names for base in kind.__mro__)


def note_error(frame, event, arg):
    # A test takes a module away by raising the error itself, or with `None` in `sys.modules`.
    if event == "exception" and isinstance(arg[1], ImportError) and arg[1].name and sys.modules.get(arg[1].name, True):
        noticed["installed"] = "needed"
    if event == "exception":
        disturbed.update(caught)
    if event == "exception" and is_among(SLIPS, arg[0]):
        for id in caught:
            if caught[id] is None:
                caught[id] = arg[1]
    return note_error


def note_call(frame, event, arg):
    path = frame.f_code.co_filename
    # The test before this one ended without coming to its result, and tracing slows everything.
    if frame.f_code.co_name.startswith("test_") and frame.f_code is not tracers[-1][1] and "_crucible" in frame.f_globals:
        caught.clear()
        sys.settrace(tracers.pop()[0])
    # A variable that is set has been set by the test, or is known to the run and never pinned.
    if frame.f_code is READS_VARIABLE and frame.f_locals["key"] not in list(os.environ):
        noticed.setdefault("installed", "asked")
    if not path.startswith(root) or "site-packages" in path or "_crucible" in frame.f_globals:
        return None
    frame.f_trace_lines = False
    return note_error


def watch(id):
    caught[id] = None
    disturbed.discard(id)
    if sys.gettrace() is not note_call:
        tracers.append((sys.gettrace(), sys._getframe(1).f_code))
        sys.settrace(note_call)


def saw(id, *values):
    error = caught.pop(id, None)
    if tracers and not caught:
        sys.settrace(tracers.pop()[0])
    entry = {"id": id, "values": [safely(value) for value in values], "raised": id in disturbed, **noticed}
    noticed.clear()
    if error is not None:
        message = "%s: %s" % (type(error).__name__, safely(error).get("value"))
        entry["caught"] = {"message": message, "isSetup": is_among(OUTAGES, type(error)) or "Mock" in message}
    write(descriptor, (dumps(entry) + "\n").encode())


def shift_clock(seconds):
    """Changes `datetime` itself, since a stand-in class would miss the modules that have imported the real one."""
    import ctypes

    real = time.time
    time.time = lambda: real() + seconds
    members = gc.get_referents(datetime.datetime.__dict__)[0]
    members["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(real() + seconds, tz))
    members["utcnow"] = classmethod(lambda cls: cls.now(datetime.timezone.utc).replace(tzinfo=None))
    hour, weekday = members["hour"].__get__, datetime.date.weekday

    def noting(read):
        """Two runs say little about a result that turns on the hour or the day of the week."""

        def noted(moment):
            if abs(moment.toordinal() - datetime.date.today().toordinal()) <= 1:
                noticed["calendar"] = True
            return read(moment)

        return noted

    members["hour"], members["weekday"] = property(noting(hour)), noting(weekday)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime.datetime))


# The variable is taken away, so that the next test file does not shift the clock again.
if "CRUCIBLE_CLOCK_SHIFT" in os.environ and sys.implementation.name == "cpython":
    try:
        shift_clock(int(os.environ.pop("CRUCIBLE_CLOCK_SHIFT")))
    except ImportError:
        pass
