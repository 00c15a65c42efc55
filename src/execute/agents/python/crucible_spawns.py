"""Puts our agent into the Python processes that tests start, and notes the processes that it cannot follow."""

import itertools
import json
import os
import re
import subprocess
import sys

import crucible_probe as probe
from crucible_observation import Observation
from crucible_orders import ORDERS, ORDERS_FILE

# Programs that tests and the standard library start for themselves, and that run the project's code only as a hook.
UNRELATED = re.compile(r"(.*[\\/])?(git|uname|ldconfig|file)(\.exe)?$")
# Ends the name of the report of such a program, which may stay empty.
ASIDE = "-aside"
STARTS = ("os.fork", "os.exec", "os.system", "os.posix_spawn", "os.spawn")
# Taken now, since a test may clear the environment or patch these.
VARIABLES = {name: os.environ[name] for name in ("CRUCIBLE_ORIGIN", "CRUCIBLE_ROOT", "CRUCIBLE_PROJECT")}
_open, _encode, _decode = open, json.JSONEncoder().encode, json.JSONDecoder().decode
HERE = os.path.dirname(__file__)

numbers = itertools.count()
in_popen = probe.Pause()


def with_agent(program, env):
    scope = probe.scope
    env = {os.fsdecode(name): os.fsdecode(value) for name, value in (os.environ if env is None else env).items()}
    paths = [path for path in env.get("PYTHONPATH", "").split(os.pathsep) if path and path != HERE]
    env.update(VARIABLES, PYTHONPATH=os.pathsep.join([HERE, *paths]), PYTHONDONTWRITEBYTECODE="1")
    if scope.mutant or isinstance(scope, Observation):
        report = f"{ORDERS['journal']}-{next(numbers)}{ASIDE if UNRELATED.match(program) else ''}"
        scope.children = (*scope.children, report)
        env["CRUCIBLE_CHILD"] = _encode({"report": report, "mutant": scope.mutant, "orders": ORDERS_FILE})
    return env


def on_audit(event, args):
    if event in STARTS and not in_popen.depth:
        probe.scope.spawns = probe.scope.spawns or not (args and UNRELATED.match(str(args[0])))
    # The `spawn` start method raises no event of its own.
    elif event == "import" and args[0].startswith("multiprocessing.popen_"):
        import multiprocessing.process

        start = multiprocessing.process.BaseProcess.start
        multiprocessing.process.BaseProcess.start = lambda self: (on_audit("os.fork", ()), start(self))[1]
        on_audit("os.fork", ())


def follow_spawns(observing):
    execute = subprocess.Popen._execute_child

    def execute_followed(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest):
        program = executable or (args if isinstance(args, (str, bytes, os.PathLike)) else list(args)[0])
        env = with_agent(os.fsdecode(program), env)
        with in_popen:
            return execute(self, args, executable, preexec_fn, close_fds, pass_fds, cwd, env, *rest)

    subprocess.Popen._execute_child = execute_followed
    if observing:
        sys.addaudithook(on_audit)


def reports_in(path):
    try:
        with _open(path, encoding="utf-8") as file:
            return [_decode(line) for line in file]
    except (OSError, ValueError):
        return []


def children_of(scope):
    """What the processes that were started in a scope have reported, and whether any of them went unseen."""
    each = [reports_in(path) for path in scope.children]
    seen = (path.endswith(ASIDE) or any(r["touches"] for r in reports) for path, reports in zip(scope.children, each))
    unseen = scope.spawns or not all(seen)
    return [report for reports in each for report in reports], unseen
