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

    def __init__(self, replayed=()):
        self.calls = 0
        self.replayed = replayed
        self.results = {}

    def enter(self, function):
        self.calls += 1
        return RecordedCall(self.results, function) if function in self.replayed else PASSIVE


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
builtins.__crucible__ = lambda function: PASSIVE if paused.depth else scope.enter(function)


def switch_to(new):
    global scope
    old, scope = scope, new
    return old


def traits_of(function):
    return function[: function.index("|")]
