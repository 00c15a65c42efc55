"""The agent in a Python process that a test starts. `protocol.ts` describes its orders and its report."""

import atexit
import json
import os
import sys

import crucible_instrument
import crucible_probe as probe
from crucible_mutation import Mutation
from crucible_observation import Observation

CHILD = json.loads(os.environ["CRUCIBLE_CHILD"])
# A Node process passes its own orders on, which name no production code.
with open(CHILD.get("orders") or os.devnull, encoding="utf-8") as _file:
    ORDERS = json.loads(_file.read() or "{}")
scope = Mutation(CHILD["mutant"]) if CHILD.get("mutant") else Observation("test")
report = os.open(CHILD["report"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
compiled = crucible_instrument.install(ORDERS.get("root"), set(ORDERS.get("production") or []), {})
probe.switch_to(scope)


@atexit.register
def tell():
    # The interpreter sets `last_value` when it prints an error that nothing caught.
    line = {"touches": scope.touches, "crashed": hasattr(sys, "last_value")}
    if scope.mutant:
        line["change"] = scope.change
    else:
        line.update(sightings=scope.sightings(), marks=list(scope.marks))
    try:
        os.write(report, (json.dumps(line) + "\n").encode())
    except OSError:
        # The program has closed it, so it counts as not followed.
        pass


# A process that replaces itself with another program never gets to exit.
sys.addaudithook(lambda event, args: tell() if event == "os.exec" else None)


def run_script(frame, event, argument):
    """No loader reads the script of `python script.py`, so the instrumented code takes its place as it starts."""
    if frame.f_globals.get("__name__") != "__main__":
        return
    sys.setprofile(None)
    code = compiled(frame.f_code.co_filename)
    if code:
        exec(code, frame.f_globals)
        sys.exit()


if os.path.isfile(getattr(sys, "argv", [""])[0]):
    sys.setprofile(run_script)
