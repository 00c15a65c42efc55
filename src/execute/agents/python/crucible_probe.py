"""What instrumented code calls: the scope that is on decides what becomes of each call."""

import builtins


class Call:
    """A call that changes nothing."""

    watching = False
    skips = False

    def leave(self, result):
        return result

    def yielded(self, value):
        return value

    def threw(self, error):
        return False

    def exit(self):
        pass


PASSIVE = Call()


class Scope:
    """One stretch of a run. It counts calls, and keeps the first result of the functions in `replayed`."""

    spawns = False
    touches = False
    mutant = None
    # The files in which the processes that were started in it report.
    children = ()

    def __init__(self, replayed=()):
        self.calls = 0
        self.replayed = replayed
        self.results = {}

    def enter(self, function):
        self.calls += 1
        return RecordedCall(self.results, function) if function in self.replayed else PASSIVE

    def at(self, mark):
        """Whether the edit with this id is to be made."""
        return False


class RecordedCall(Call):
    def __init__(self, results, function):
        self.results, self.function = results, function

    def leave(self, result):
        self.results.setdefault(self.function, result)
        return result


class Pause:
    """While a production module loads, or we handle a value, what runs is no test's doing."""

    depth = 0

    def __enter__(self):
        self.depth += 1

    def __exit__(self, *error):
        self.depth -= 1


paused = Pause()
scope = Scope()
loading = Pause()
# The functions and marks that ran while a production module loaded.
at_load = set()


def enter(function):
    if loading.depth:
        at_load.add(function)
    return PASSIVE if paused.depth or loading.depth else scope.enter(function)


def at(mark):
    if loading.depth:
        at_load.add(mark)
    return not (paused.depth or loading.depth) and scope.at(mark)


builtins.__crucible__, builtins.__crucible_at__ = enter, at


def switch_to(new):
    global scope
    old, scope = scope, new
    return old


def traits_of(function):
    return function[: function.index("|")]
