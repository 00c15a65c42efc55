"""What instrumented code calls, and the scopes that answer: one that observes, and one that breaks a function."""

import builtins
import json
import os
import re

from crucible_values import FUNCTIONS, Stranger, defies, fields_of, is_a, preview, spoil, vary

DIRECT_SAMPLES = 12
INSIDE_SAMPLES = 2
NEARNESS = ["test", "setup", "shared", "inside"]
# A loop that a mutant has made endless is cut off after this many calls, plus this many times those of the control.
SPARE_CALLS = 100_000
CALLS_FACTOR = 50
SKIP = "skip "
MAX_STAND_IN = 200


def varying(variation):
    return lambda result, args: vary(variation, result)


def may_be_path(value):
    """The folder that a function was to make something in must not be mistaken for what it made."""
    return is_a(value, os.PathLike) or (is_a(value, (str, bytes)) and re.match(r"[\\/.~]|\w:|$", os.fsdecode(value)))


def echo(result, args):
    return next((arg for arg in args if type(arg) is type(result) and not may_be_path(arg)), result)


def bare(result, args):
    if is_a(result, dict):
        return {"crucible": "crucible"}
    return result if result is None or is_a(result, (str, bytes, int, float, list, tuple)) else Stranger()


# Name: how it replaces a result, whether it is blunt, and whether it is used on calls that no test makes itself.
REPLACEMENTS = {
    "wrong": (varying("wrong"), False, True),
    "longer": (varying("longer"), False, False),
    "shorter": (varying("shorter"), False, False),
    "reversed": (varying("reversed"), False, False),
    "empty": (varying("empty"), True, True),
    "negative": (varying("negative"), True, False),
    "foreign": (varying("foreign"), True, False),
    "once": (varying("wrong"), True, False),
    "echo": (echo, True, False),
    "bare": (bare, True, True),
}


class Endless(BaseException):
    pass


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


def skip_operator(result, args):
    if result is None or type(result) in (bool, int, str) and len(repr(result)) < MAX_STAND_IN:
        return SKIP + json.dumps({"is": "value", "value": result})
    return SKIP + json.dumps({"is": "self" if args and result is args[0] else "replay"})


class Seen:
    def __init__(self, function):
        self.function, self.traits = function, traits_of(function)
        self.caller, self.samples, self.calls = "inside", 0, 0
        self.operators, self.late = {}, {}
        self.skip, self.opaque = None, False

    def note_result(self, result, args):
        direct = self.caller != "inside"
        if "c" in self.traits:
            if args and fields_of(args[0]):
                self.operators["fields"] = False
            return
        self.skip = self.skip or skip_operator(None if "g" in self.traits else result, args)
        if result is None and any(map(is_scalar, args)):
            self.late["misread"] = True
        if "r" not in self.traits:
            return
        fluent = bool(args) and result is args[0] and bool(fields_of(result))
        self.opaque = self.opaque or (direct and not fluent and defies(result))
        for name, (replace, blunt, inside) in REPLACEMENTS.items():
            if name not in self.operators and (direct or inside) and (name == "bare" or not fluent):
                if replace(result, args) is not result:
                    # An object's truth is what `assert thing` asks for.
                    self.operators[name] = blunt or "__bool__|" in self.function
        if direct and not fluent and fields_of(result):
            self.operators["fields"] = False

    def sighting(self):
        operators = {**self.operators, **self.late}.items()
        mutants = [{"operator": name, "blunt": blunt} for name, blunt in operators if name != "once" or self.calls > 1]
        mutants += [{"operator": self.skip, "effect": True, "blunt": "g" in self.traits}] if self.skip else []
        return {"id": self.function, "caller": self.caller, "mutants": mutants, "opaque": self.opaque}


class ObservedCall(Call):
    def __init__(self, observation, seen, sampled):
        self.observation, self.seen, self.watching = observation, seen, sampled
        # A suspended generator is not on the stack.
        self.step = "g" not in seen.traits
        observation.depth += self.step

    def begin(self, args):
        self.args = args
        if self.seen.caller != "inside":
            if any(is_a(arg, FUNCTIONS) or is_mock(arg) for arg in args):
                self.seen.late["callback"] = False
            if any(type(arg) in (list, dict, set) or fields_of(arg) for arg in args):
                self.seen.late["taint"] = True
        return args

    def leave(self, result):
        if self.watching:
            with paused:
                self.seen.note_result(result, self.args)
        return result

    yielded = leave

    def threw(self, error):
        self.seen.operators["swallow"] = False
        if self.seen.caller != "inside":
            self.seen.operators["reword"] = False
        return False

    def exit(self):
        self.observation.depth -= self.step


def is_scalar(value):
    return type(value) in (str, bytes, int, float, bool)


def is_mock(value):
    return type(value).__module__ == "unittest.mock" and callable(value)


class Observation(Scope):
    """Notes which functions run, who calls them, and which mutants fit what they give."""

    def __init__(self, caller):
        self.caller, self.depth, self.seen = caller, 0, {}

    def enter(self, function):
        seen = self.seen.get(function) or self.seen.setdefault(function, Seen(function))
        caller = "inside" if self.depth > 0 else self.caller
        if NEARNESS.index(caller) < NEARNESS.index(seen.caller):
            seen.caller, seen.samples = caller, 0
        seen.calls += 1
        seen.samples += caller == seen.caller
        limit = INSIDE_SAMPLES if caller == "inside" else DIRECT_SAMPLES
        return ObservedCall(self, seen, caller == seen.caller and seen.samples <= limit)

    def sightings(self):
        return [seen.sighting() for seen in self.seen.values()]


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
            mutation.note(lambda: "did nothing" if self.value is None else "gave its usual result, but did nothing else")
            return args
        mutation.depth += 1
        if mutation.operator == "misread" and any(map(is_scalar, args)):
            mutation.note(lambda: "worked on wrong arguments")
            return [vary("wrong", arg) if is_scalar(arg) else arg for arg in args]
        if mutation.operator != "callback":
            return args
        return [Misinformed(arg, mutation) if is_a(arg, FUNCTIONS) or is_mock(arg) else arg for arg in args]

    def leave(self, result, verb="returned"):
        mutation, operator = self.mutation, self.mutation.operator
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


def describe(verb, wrong, real):
    if is_a(real, FUNCTIONS) or hasattr(type(real), "__next__"):
        return f"{verb} a {type(real).__name__} that gives wrong results"
    shown, instead = preview(wrong), preview(real)
    return f"{verb} a wrong value inside {shown}" if shown == instead else f"{verb} {shown} instead of {instead}"


class Mutation(Scope):
    """A run of a test under one mutant. Only the outermost call is broken, so that two wrongs do not make a right."""

    def __init__(self, mutant, control=None):
        super().__init__()
        self.mutant, self.function, self.operator = mutant, mutant["function"], mutant["operator"]
        self.traits = traits_of(self.function)
        self.stand_in = json.loads(self.operator[len(SKIP) :]) if self.operator.startswith(SKIP) else None
        self.results = control.results if control else {}
        self.max_calls = SPARE_CALLS + CALLS_FACTOR * control.calls if control else float("inf")
        self.change, self.depth, self.repairs = None, 0, []

    def enter(self, function):
        self.calls += 1
        if self.calls > self.max_calls:
            raise Endless
        return MutatedCall(self) if function == self.function and self.depth == 0 else PASSIVE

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
