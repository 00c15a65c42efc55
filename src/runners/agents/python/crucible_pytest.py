"""The pytest plugin that carries out crucible's orders. `protocol.ts` describes the orders and the journal."""

import inspect
import json
import os
import re
import sys
import traceback
from collections import Counter

import pytest

import crucible_instrument
import crucible_probe as probe

# Bound now, before a test can patch them.
_write, _encode = os.write, json.JSONEncoder().encode

with open(os.environ.pop("CRUCIBLE_ORDERS"), encoding="utf-8") as _file:
    ORDERS = json.load(_file)
MODE, ROOT = ORDERS["mode"], ORDERS["root"]
PRODUCTION = set(ORDERS.get("production") or [])
JOURNAL = os.open(ORDERS["journal"], os.O_WRONLY | os.O_APPEND)
MAX_DETAIL = 200
FAULTS = (TypeError, AttributeError, LookupError, NameError, ArithmeticError, RecursionError, UnicodeError, StopIteration)
# Programs that tests and the standard library start for themselves, and that run none of the project's code.
UNRELATED = re.compile(r"(.*[\\/])?(git|uname|ldconfig|file)(\.exe)?$")


def note(kind, **entry):
    _write(JOURNAL, (_encode({"is": kind, **{key: value for key, value in entry.items() if value}}) + "\n").encode())


def path_of(absolute):
    absolute = str(absolute)
    return absolute[len(ROOT) + 1 :].replace(os.sep, "/") if absolute.startswith(ROOT + os.sep) else ""


def shorten(text):
    return text.strip().split("\n")[0].replace(ROOT + os.sep, "")[:MAX_DETAIL]


def is_crash(error, mutation):
    """Whether the error came of a wrong value upsetting other code, and not of a check."""
    ours = [path_of(frame.f_code.co_filename) in PRODUCTION for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, (AssertionError, pytest.fail.Exception)):
        return ours[-1]
    # A result from an earlier run may be closed or spent.
    return isinstance(error, FAULTS) or any(ours) or mutation.stand_in == {"is": "replay"}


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


def on_spawn(event, args):
    if event in ("os.fork", "os.exec", "os.system", "os.posix_spawn", "os.spawn", "subprocess.Popen"):
        probe.scope.spawns = probe.scope.spawns or not (args and UNRELATED.match(str(args[0])))
    # The `spawn` start method raises no event of its own.
    elif event == "import" and args[0].startswith("multiprocessing.popen_"):
        import multiprocessing.process

        start = multiprocessing.process.BaseProcess.start
        multiprocessing.process.BaseProcess.start = lambda self: (on_spawn("os.fork", ()), start(self))[1]
        on_spawn("os.fork", ())


if MODE != "plain":
    crucible_instrument.install(ROOT, PRODUCTION)
if MODE == "observe":
    sys.addaudithook(on_spawn)
if MODE == "early":
    _plans = [plan for file in ORDERS["files"].values() for plan in file["plans"].values()]
    State.early = probe.Mutation(_plans[0]["mutants"][0])
    probe.switch_to(State.early)


def as_shared(key):
    """The scope for code that many tests share: watched apart, and broken only by an early mutant."""
    if MODE != "observe":
        return State.early or probe.Scope()
    State.shared[key] = probe.Observation("shared")
    return State.shared[key]


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config):
    if hasattr(config.option, "numprocesses"):
        config.option.numprocesses, config.option.dist = 0, "no"
    config.option.maxfail, config.option.reruns = 0, None
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    is_module = isinstance(collector, pytest.Module)
    outer = probe.switch_to(as_shared(path_of(collector.path)) if is_module else probe.scope)
    report = (yield).get_result()
    probe.switch_to(outer)
    if report.failed:
        lines = str(report.longrepr).strip().split("\n")
        note("broken", file=path_of(collector.path) or ".", detail=shorten(re.sub(r"^E\s+", "", lines[-1])))


@pytest.hookimpl(hookwrapper=True)
def pytest_fixture_setup(fixturedef):
    outer = probe.switch_to(probe.scope if fixturedef.scope == "function" else as_shared(fixturedef.argname))
    yield
    probe.switch_to(outer)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call():
    scope = probe.scope
    scope.caller = "test"
    yield
    scope.caller = "setup"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    with probe.paused:
        outcome = yield
    if outcome.get_result().failed and call.excinfo:
        State.ending.errors.append(call.excinfo.value)


def pytest_runtest_logreport(report):
    ending = State.ending
    ending.failed |= report.failed
    # A skipped subtest leaves the test standing.
    ending.skipped |= report.skipped and not hasattr(report, "context")
    ending.seconds += max(0, report.duration)


def run(item, scope, following):
    """With the item's parent as `following`, only what the item itself set up is torn down."""
    State.ending = Ending()
    outer = probe.switch_to(scope)
    try:
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
    finally:
        probe.switch_to(outer)
    if type(item) is pytest.Function and item.instance is not None:
        getattr(item.instance, "__dict__", {}).clear()
    return State.ending


def identify(item):
    function = inspect.unwrap(getattr(item, "function", None))
    code = getattr(function, "__code__", None)
    place = [{"file": path_of(code.co_filename), "line": code.co_firstlineno}] if code else []
    name = getattr(item, "originalname", item.name)
    return {"id": item.nodeid, "file": path_of(item.path), "name": name, "sites": place}


def is_chosen(item):
    ranges = ORDERS["files"][path_of(item.path)].get("ranges")
    own = [site["line"] for site in identify(item)["sites"] if site["file"] == path_of(item.path)]
    return not ranges or not own or any(first <= own[0] <= last for first, last in ranges)


def run_green(item, following):
    case = identify(item)
    scope = probe.Observation("setup") if MODE == "observe" else probe.Scope()
    note("start", id=item.nodeid, case=case)
    ending = run(item, scope, following)
    case["status"] = "failed" if ending.failed else "absent" if ending.skipped else "passed"
    case["milliseconds"] = ending.seconds * 1000
    if ending.errors:
        case["detail"] = shorten(traceback.format_exception_only(type(ending.errors[0]), ending.errors[0])[0])
    if MODE == "observe":
        shared = [State.shared[key] for key in (case["file"], *getattr(item, "fixturenames", ())) if key in State.shared]
        sightings = {sighting["id"]: sighting for sighting in scope.sightings()}
        for sighting in (sighting for part in shared for sighting in part.sightings()):
            # pytest itself asks every global of a test module for attributes.
            is_call = sighting["caller"] == "shared" and "__getattr__|" not in sighting["id"]
            if is_call and sightings.get(sighting["id"], {}).get("caller", "inside") == "inside":
                sightings[sighting["id"]] = sighting
        case["sightings"] = list(sightings.values())
        case["spawns"] = any(part.spawns for part in (scope, *shared))
    note("case", id=item.nodeid, case=case)


def run_mutant(item, mutation):
    note("start", id=item.nodeid, mutant=mutation.mutant)
    ending = run(item, mutation, item.parent)
    if mutation is not State.early:
        mutation.repair()
    if mutation.change is None:
        result = "unapplied"
    elif mutation.calls > mutation.max_calls:
        result = "timed-out"
    elif ending.failed:
        result = "crashed" if ending.errors and all(is_crash(error, mutation) for error in ending.errors) else "failed"
    else:
        result = "crashed" if ending.skipped else "passed"
    change = {"change": mutation.change} if mutation.change else {}
    note("trial", id=item.nodeid, trial={"mutant": mutation.mutant, "result": result, **change})
    return result


def passes(item, scope):
    note("start", id=item.nodeid)
    return run(item, scope, item.parent).green


def is_red(result):
    return result not in ("passed", "unapplied")


# What failed one test is likely to fail its neighbours, and what hung is likely to hang again.
MERIT = {"failed": 1, "passed": -0.25, "timed-out": -4}
merits = Counter()


def key_of(mutant):
    return mutant["operator"], mutant["function"]


def run_warm(item, plan, proven, noticed):
    mutants = [] if plan["group"] in proven else sorted(plan["mutants"], key=lambda mutant: -merits[key_of(mutant)])
    planned = mutants + plan["extras"]
    control = probe.Scope({mutant["function"] for mutant in planned if mutant["operator"].startswith(probe.SKIP)})
    if not passes(item, control):
        return note("end", id=item.nodeid, red="before")
    tried, red, failed = [], set(), False
    for index, mutant in enumerate(planned):
        is_extra = index >= len(mutants)
        if mutant in tried or (mutant["function"] in noticed or mutant["function"] in red if is_extra else failed):
            continue
        tried.append(mutant)
        result = run_mutant(item, probe.Mutation(mutant, control))
        merits[key_of(mutant)] += MERIT.get(result, 0)
        red |= {mutant["function"]} if is_red(result) else set()
        failed |= result == "failed" and not is_extra
    if not passes(item, probe.Scope()):
        return note("end", id=item.nodeid, red="after")
    noticed |= red
    proven |= {plan["group"]} if failed else set()
    note("end", id=item.nodeid)


def move_to(item):
    """Tears down what the tests before it needed and it does not."""
    try:
        item.session._setupstate.teardown_exact(item)
    except Exception:
        # Whatever that breaks shows in the run with no mutant.
        pass


def run_plans(items):
    plans = {name: plan for file in ORDERS["files"].values() for name, plan in file["plans"].items()}
    dependents = Counter(item.path for item in items if plans.get(item.nodeid, {}).get("dependent"))
    proven, noticed, disturbed = set(), set(), set()
    for item in items:
        plan = plans.get(item.nodeid)
        if MODE == "warm":
            unproven = plan and plan["mutants"] and plan["group"] not in proven
            if unproven or (plan and any(mutant["function"] not in noticed for mutant in plan["extras"])):
                move_to(item)
                run_warm(item, plan, proven, noticed)
        elif item.path not in disturbed and (plan or dependents[item.path] > 0):
            move_to(item)
            if not plan:
                run(item, State.early or probe.Scope(), item.parent)
                continue
            dependents[item.path] -= plan["dependent"]
            if not plan["mutants"]:
                note("end", id=item.nodeid, red=None if passes(item, probe.Scope()) else "before")
                continue
            # What a noticed mutant left behind could fail the next test, which would then look stronger than it is.
            if is_red(run_mutant(item, State.early or probe.Mutation(plan["mutants"][0]))) and not State.early:
                disturbed.add(item.path)
            note("end", id=item.nodeid)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    avoid = set(ORDERS["avoid"])
    items = [item for item in session.items if path_of(item.path) in ORDERS["files"] and item.nodeid not in avoid]
    if MODE in ("plain", "observe"):
        items = [item for item in items if is_chosen(item)]
        for item, following in zip(items, [*items[1:], None]):
            run_green(item, following)
    else:
        run_plans(items)
    return True
