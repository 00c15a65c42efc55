"""The scope of a run under one mutant."""

import contextlib
import json
import signal

from crucible_operators import REPLACEMENTS, SKIP, is_mock, is_scalar
from crucible_probe import PASSIVE, Call, Scope, paused, traits_of
from crucible_values import FUNCTIONS, is_a, preview, spoil, vary

# A loop that a mutant has made endless is cut off after this many calls, plus this many times those of the control.
SPARE_CALLS = 100_000
CALLS_FACTOR = 50


class Endless(BaseException):
    pass


class Misinformed:
    """Stands for a callback, and hands it wrong arguments."""

    def __init__(self, callback, mutation):
        self._callback, self._mutation = callback, mutation

    def __getattr__(self, name):
        return getattr(self._callback, name)

    def __call__(self, *args, **named):
        with paused:
            wrong = [arg if arg is None else vary("wrong", arg) for arg in args]
            for new, old in zip(wrong, args):
                if new is not old:
                    self._mutation.note(lambda: f"called back with {preview(new)} instead of {preview(old)}")
        return self._callback(*wrong, **named)


class MutatedCall(Call):
    watching = True

    def __init__(self, mutation):
        self.mutation = mutation

    def begin(self, args):
        mutation, stand_in = self.mutation, self.mutation.stand_in
        self.args = args
        if stand_in and (stand_in["is"] != "replay" or mutation.function in mutation.results):
            self.skips = True
            values = {"value": stand_in.get("value"), "self": args and args[0]}
            self.value = values.get(stand_in["is"], mutation.results.get(mutation.function))
            mutation.note(
                lambda: "did nothing" if self.value is None else "gave its usual result, but did nothing else"
            )
            return args
        mutation.depth += 1
        if mutation.operator == "misread" and any(map(is_scalar, args)):
            mutation.note(lambda: "worked on wrong arguments")
            return [vary("wrong", arg) if is_scalar(arg) else arg for arg in args]
        if mutation.operator != "callback":
            return args
        return [Misinformed(arg, mutation) if is_a(arg, FUNCTIONS) or is_mock(arg) else arg for arg in args]

    def leave(self, result, verb="returned"):
        mutation = self.mutation
        operator = "wrong" if mutation.operator == "direct" else mutation.operator
        with paused:
            if operator == "fields":
                target = self.args[0] if "c" in mutation.traits else result
                mutation.spoil([target], "made an object with a wrong value in every field")
            if operator == "taint":
                mutation.spoil(self.args, "overwrote the objects that it was given")
            if operator not in REPLACEMENTS or (operator == "once" and mutation.change):
                return result
            wrong = REPLACEMENTS[operator][0](result, self.args)
            if wrong is not result:
                mutation.note(lambda: describe(verb, wrong, result))
            return wrong

    def yielded(self, value):
        return self.leave(value, "yielded")

    def threw(self, error):
        mutation, name = self.mutation, type(error).__name__
        if mutation.operator == "reword":
            mutation.note(lambda: f"raised another error instead of `{name}`")
            raise RuntimeError("crucible")
        if mutation.operator == "swallow":
            mutation.note(lambda: f"returned `None` instead of raising `{name}`")
        return mutation.operator == "swallow"

    def exit(self):
        self.mutation.depth -= 1


class OuterCall(Call):
    """While it lasts, the chosen function is not broken."""

    def __init__(self, mutation):
        self.mutation = mutation
        mutation.depth += 1

    def exit(self):
        self.mutation.depth -= 1


def describe(verb, wrong, real):
    if is_a(real, FUNCTIONS) or hasattr(type(real), "__next__"):
        return f"{verb} a {type(real).__name__} that gives wrong results"
    shown, instead = preview(wrong), preview(real)
    return f"{verb} a wrong value inside {shown}" if shown == instead else f"{verb} {shown} instead of {instead}"


class Mutation(Scope):
    """A run of a test under one mutant. Only the outermost call is broken, so that two wrongs do not make a right."""

    def __init__(self, mutant, control=None, seconds=None):
        super().__init__()
        self.mutant, self.function, self.operator = mutant, mutant["function"], mutant["operator"]
        self.traits = traits_of(self.function)
        self.stand_in = json.loads(self.operator[len(SKIP) :]) if self.operator.startswith(SKIP) else None
        self.results = control.results if control else {}
        self.max_calls = SPARE_CALLS + CALLS_FACTOR * control.calls if control else float("inf")
        self.change, self.depth, self.repairs = None, 0, []
        self.seconds, self.overran = seconds, False

    @contextlib.contextmanager
    def limited(self):
        """Ends a loop that uses `seconds` of processor time. The watchdog would cost a new process."""
        if not self.seconds or not hasattr(signal, "setitimer"):
            yield
            return

        def stop(number, frame):
            self.overran = True
            raise Endless

        before = signal.signal(signal.SIGVTALRM, stop)
        signal.setitimer(signal.ITIMER_VIRTUAL, self.seconds, self.seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, before)

    def enter(self, function):
        self.calls += 1
        if self.calls > self.max_calls:
            raise Endless
        if function == self.function and self.depth == 0:
            return MutatedCall(self)
        return OuterCall(self) if self.operator == "direct" and "g" not in traits_of(function) else PASSIVE

    def at(self, mark):
        if self.function != f"|{mark}":
            return False
        self.enter(None)
        self.change = "was edited"
        return True

    def note(self, describe_change):
        self.change = self.change or describe_change()

    def spoil(self, targets, change):
        repairs = [repair for target in targets for repair in spoil(target)]
        self.repairs += repairs
        if repairs:
            self.note(lambda: change)

    def repair(self):
        while self.repairs:
            self.repairs.pop()()
