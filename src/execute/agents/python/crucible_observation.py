"""The scope of the green run, which finds the mutants that fit each test."""

from crucible_operators import REPLACEMENTS, is_mock, is_scalar, skip_operator
from crucible_probe import Call, Scope, paused, traits_of
from crucible_values import FUNCTIONS, defies, fields_of, is_a

# How many calls of a function are looked at to choose its mutants.
DIRECT_SAMPLES = 12
INSIDE_SAMPLES = 2
NEARNESS = ["test", "setup", "shared", "inside"]


class Seen:
    def __init__(self, function):
        self.function, self.traits = function, traits_of(function)
        self.caller, self.samples, self.calls = "inside", 0, 0
        self.operators, self.late = {}, {}
        self.skip, self.opaque = None, False
        self.called_inside = self.gives_flag = False

    def note_result(self, result, args):
        direct = self.caller != "inside"
        if "c" in self.traits:
            if args and fields_of(args[0]):
                self.operators["fields"] = False
                self.opaque = self.opaque or (direct and defies(args[0]))
            return
        self.skip = self.skip or skip_operator(None if "g" in self.traits else result, args)
        if result is None and any(map(is_scalar, args)):
            self.late["misread"] = True
        if "r" not in self.traits:
            return
        self.gives_flag |= direct and type(result) is bool and "__bool__|" not in self.function
        fluent = bool(args) and result is args[0] and bool(fields_of(result))
        self.opaque = self.opaque or (direct and not fluent and defies(result))
        for name, (replace, blunt, inside) in REPLACEMENTS.items():
            if name not in self.operators and (direct or inside) and (name == "bare" or not fluent):
                if replace(result, args, hasty=True) is not result:
                    # An object's truth is what `assert thing` asks for.
                    self.operators[name] = blunt or "__bool__|" in self.function
        if direct and not fluent and fields_of(result):
            self.operators["fields"] = False

    def sighting(self):
        if self.called_inside and self.gives_flag:
            # A boolean that production code also asks for can be flipped twice. This flips it only for the test.
            self.operators["direct"] = False
        operators = {**self.operators, **self.late}.items()
        mutants = [{"operator": name, "blunt": blunt} for name, blunt in operators if name != "once" or self.calls > 1]
        mutants += [{"operator": self.skip, "effect": True, "blunt": "g" in self.traits}] if self.skip else []
        if not self.skip and "swallow" in self.operators and "c" not in self.traits:
            # A call that raises has no result, but may have effects.
            mutants.append({"operator": skip_operator(None, ()), "effect": True, "blunt": True})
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


class Observation(Scope):
    """Notes which functions run, who calls them, and which mutants fit what they give."""

    def __init__(self, caller):
        self.caller, self.depth, self.seen, self.marks = caller, 0, {}, set()

    def at(self, mark):
        self.marks.add(mark)
        return False

    def enter(self, function):
        seen = self.seen.get(function) or self.seen.setdefault(function, Seen(function))
        caller = "inside" if self.depth > 0 else self.caller
        if NEARNESS.index(caller) < NEARNESS.index(seen.caller):
            seen.caller, seen.samples = caller, 0
        seen.calls += 1
        seen.called_inside |= caller == "inside"
        seen.samples += caller == seen.caller
        limit = INSIDE_SAMPLES if caller == "inside" else DIRECT_SAMPLES
        return ObservedCall(self, seen, caller == seen.caller and seen.samples <= limit)

    def sightings(self):
        return [seen.sighting() for seen in self.seen.values()]
