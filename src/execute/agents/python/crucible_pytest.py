"""The pytest plugin that carries out crucible's orders."""

import contextlib
import re
from pathlib import Path

import pytest

import crucible_django
import crucible_instrument
import crucible_probe as probe
from crucible_mutation import Mutation
from crucible_observation import Observation
from crucible_orders import MODE, ORDERS, PRODUCTION, ROOT, State, note, path_of, shorten
from crucible_runs import is_chosen, run_green, run_plans
from crucible_spawns import follow_spawns

if MODE != "plain":
    crucible_instrument.install(ROOT, PRODUCTION, ORDERS.get("marks") or {})
    follow_spawns(MODE == "observe")
if MODE == "observe":
    # What plugins and conftest.py run as they load.
    State.shared[None] = Observation("shared")
    probe.switch_to(State.shared[None])
if MODE == "early":
    _plans = [plan for file in ORDERS["files"].values() for plan in file["plans"].values()]
    State.early = Mutation(_plans[0]["mutants"][0])
    probe.switch_to(State.early)


def as_shared(key):
    """The scope for code that many tests share: watched apart, and broken only by an early mutant."""
    if MODE != "observe":
        return State.early or probe.Scope()
    State.shared[key] = Observation("shared")
    return State.shared[key]


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    early_config.known_args_namespace.cov_source = []
    outcome = yield
    if outcome.excinfo:
        note("broken", file=".", detail=shorten(str(outcome.excinfo[1])))


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config):
    if hasattr(config.option, "numprocesses"):
        config.option.numprocesses, config.option.dist = 0, "no"
    config.option.maxfail, config.option.reruns = 0, None
    yield


def is_ignored(session, file):
    """pytest loads a file that it is given by name, even one that `collect_ignore` or `--ignore` keeps out of the suite."""
    return any(
        session.gethookproxy(path.parent).pytest_ignore_collect(collection_path=path, config=session.config)
        for path in (file, *file.parents)
        if path_of(path) and session.config.rootpath in path.parents
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    config = session.config
    config.args = [name for name in config.args if not is_ignored(session, Path(name))]
    # With no argument, pytest would collect the whole folder.
    if not config.args:
        return True
    try:
        State.django = crucible_django.set_up()
    except Exception as error:
        note("broken", file=".", detail=shorten(f"Django did not start: {error}"))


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
    with scope.limited() if scope.mutant else contextlib.nullcontext():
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


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    avoid = set(ORDERS["avoid"])
    items = [item for item in session.items if path_of(item.path) in ORDERS["files"] and item.nodeid not in avoid]
    is_green = MODE in ("plain", "observe")
    items = [item for item in items if is_chosen(item)] if is_green else items
    with crucible_django.databases(State.django, items):
        if not is_green:
            run_plans(items)
        for item, following in zip(items, [*items[1:], None]) if is_green else ():
            run_green(item, following)
    return True
