"""Runs a pytest item as often as the orders ask."""

import inspect
import sys
import traceback
from collections import Counter
from types import FunctionType, ModuleType

import pytest

import crucible_probe as probe
from crucible_mutation import Mutation
from crucible_observation import Observation
from crucible_operators import SKIP
from crucible_orders import (
    MODE,
    ORDERS,
    PRODUCTION,
    Ending,
    State,
    is_crash,
    messages_of,
    note,
    path_of,
    place_of,
    shorten,
)
from crucible_spawns import children_of
from crucible_values import is_a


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


def names_product(item):
    """Whether the test's code names a production module, or a value that was imported from one."""
    function = inspect.unwrap(getattr(item, "function", None))
    if not inspect.isfunction(function):
        return False
    modules = [module for module in list(sys.modules.values()) if is_a(module, ModuleType)]
    modules = [module for module in modules if path_of(vars(module).get("__file__")) in PRODUCTION]
    used = [(name, function.__globals__[name]) for name in function.__code__.co_names if name in function.__globals__]
    return any(
        value is module or (vars(module).get(name) is value and not is_a(value, (ModuleType, FunctionType)))
        for name, value in used
        for module in modules
    )


def is_chosen(item):
    ranges = ORDERS["files"][path_of(item.path)].get("ranges")
    own = [site["line"] for site in identify(item)["sites"] if site["file"] == path_of(item.path)]
    return not ranges or not own or any(first <= own[0] <= last for first, last in ranges)


def seen_in(scope):
    """What ran in a scope, and in the processes that were started in it."""
    reports, unseen = children_of(scope)
    sightings = {}
    for sighting in (*scope.sightings(), *(found for report in reports for found in report["sightings"])):
        if sightings.get(sighting["id"], {}).get("caller", "inside") == "inside":
            sightings[sighting["id"]] = sighting
    marks = scope.marks.union(*(report["marks"] for report in reports))
    return sightings, marks, unseen, scope.touches or any(report["touches"] for report in reports)


def is_direct(sighting):
    # pytest itself asks every global of a test module for attributes.
    return sighting["caller"] != "inside" and "__getattr__|" not in sighting["id"]


def summary_of(item, scope):
    """What one case ran, with what its file and its wider fixtures have run."""
    sightings, marks, spawns, touches = seen_in(scope)
    idle = not sightings
    for key in (path_of(item.path), *getattr(item, "fixturenames", ())):
        shared, _, unseen, _ = seen_in(State.shared[key]) if key in State.shared else ({}, None, False, None)
        spawns = spawns or unseen
        for name, sighting in shared.items():
            if is_direct(sighting) and sightings.get(name, {}).get("caller", "inside") == "inside":
                sightings[name] = {**sighting, "caller": "shared"}
    parts = State.shared.values()
    outside = probe.at_load.union(*(part.seen for part in parts), *(part.marks for part in parts)) - State.reported
    State.reported |= outside
    # A decorator of the project may have worked on what the test reads, when some other module imported that.
    prepared = any(seen.caller == "shared" for part in parts for seen in part.seen.values())
    touches = touches or (idle and (prepared or names_product(item)))
    summary = {"sightings": list(sightings.values()), "marks": list(marks), "outside": list(outside)}
    return {**summary, "spawns": spawns, "touches": touches}


def run_green(item, following):
    case = identify(item)
    scope = Observation("setup") if MODE == "observe" else probe.Scope()
    note("start", id=item.nodeid, case=case)
    ending = run(item, scope, following)
    case["status"] = "failed" if ending.failed else "absent" if ending.skipped else "passed"
    case["milliseconds"] = ending.seconds * 1000
    if ending.errors:
        case["detail"] = shorten(traceback.format_exception_only(type(ending.errors[0]), ending.errors[0])[0])
    if MODE == "observe":
        case.update(summary_of(item, scope))
    note("case", id=item.nodeid, case=case, errors="".join(map(messages_of, ending.errors)))


def run_mutant(item, mutation):
    """Reports one trial, and returns its result as far as it can be told here."""
    note("start", id=item.nodeid, mutant=mutation.mutant)
    ending = run(item, mutation, item.parent)
    if mutation is not State.early:
        mutation.repair()
    reports, _ = children_of(mutation)
    mutation.change = mutation.change or next((report["change"] for report in reports if report["change"]), None)
    # Unless the mutant is about errors, a test that sees its program die has seen a crash.
    died = mutation.operator not in ("swallow", "reword") and any(report["crashed"] for report in reports)
    if mutation.change is None:
        result = "unapplied"
    elif ending.failed and died:
        result = "crashed"
    elif mutation.overran or mutation.calls > mutation.max_calls:
        result = "timed-out"
    elif ending.failed:
        result = "crashed" if ending.errors and all(is_crash(error, mutation) for error in ending.errors) else "failed"
    else:
        result = "crashed" if ending.skipped else "passed"
    seen = {"change": mutation.change} if mutation.change else {}
    seen["skipped"] = bool(ending.skipped and not ending.failed)
    failures = [place_of(error) for error in ending.errors if result == "failed" and not is_crash(error, mutation)]
    # A plugin may fail a test without an exception.
    failures = failures if ending.errors else [{"sites": [], "assertion": True}]
    note("trial", id=item.nodeid, trial={"mutant": mutation.mutant, "result": result, "failures": failures, **seen})
    # Another error from a library is hardly ever a check's, so the search goes on.
    is_lead = any(failure["assertion"] or "library" not in failure for failure in failures)
    return "crashed" if result == "failed" and not is_lead else result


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
    control = probe.Scope({mutant["function"] for mutant in planned if mutant["operator"].startswith(SKIP)})
    if not passes(item, control):
        return note("end", id=item.nodeid, red="before")
    tried, red, wanted = [], set(), plan["wanted"]
    for index, mutant in enumerate(planned):
        is_extra = index >= len(mutants)
        if mutant in tried or (mutant["function"] in noticed or mutant["function"] in red if is_extra else not wanted):
            continue
        tried.append(mutant)
        result = run_mutant(item, Mutation(mutant, control, plan["timeout"] / 1000))
        if result == "failed" and not is_extra:
            result = run_mutant(item, Mutation(mutant, control, plan["timeout"] / 1000))
        merits[key_of(mutant)] += MERIT.get(result, 0)
        red |= {mutant["function"]} if is_red(result) else set()
        wanted -= result == "failed" and not is_extra
    if not passes(item, probe.Scope()):
        return note("end", id=item.nodeid, red="after")
    noticed |= red
    proven |= set() if wanted else {plan["group"]}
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
            if is_red(run_mutant(item, State.early or Mutation(plan["mutants"][0]))) and not State.early:
                disturbed.add(item.path)
            note("end", id=item.nodeid)
