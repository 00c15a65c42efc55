"""Wrong values of the same shape as a real one. Only `empty` makes anything falsy, and only `foreign` changes a type."""

import copy
import datetime
import enum
import json
import math
import numbers
import os
import reprlib
import types
from collections.abc import Iterator

WORD = "crucible"
PATH_MARKS = "/\\.~"
MAX_DEPTH = 24
MAX_VALUES = 2000
MAX_LENGTH = 10_000
MAX_PREVIEW = 60
FUNCTIONS = (types.FunctionType, types.MethodType)
TIMES = (datetime.date, datetime.timedelta)
CONTAINERS = (list, tuple, set, frozenset, dict)
KNOWN = (str, bytes, bytearray, numbers.Number, type(None), enum.Enum, os.PathLike, *FUNCTIONS, *TIMES, *CONTAINERS)


def is_a(value, kinds):
    """Unlike `isinstance`, it wakes no lazy proxy and believes no mock."""
    return issubclass(type(value), kinds)


def is_lazy(value):
    return is_a(value, Iterator) and type(value).__module__ in ("builtins", "itertools")


def fields_of(value):
    """An object's own attributes. No property is run."""
    kind = type(value)
    if is_a(value, (type, types.ModuleType, *KNOWN)) or kind.__module__.startswith(("unittest.", "_pytest", "logging")):
        return {}
    try:
        fields = dict(object.__getattribute__(value, "__dict__"))
    except (AttributeError, TypeError):
        fields = {}
    for owner in kind.__mro__:
        for name, slot in vars(owner).items() if "__slots__" in vars(owner) else ():
            if is_a(slot, types.MemberDescriptorType):
                try:
                    fields[name] = slot.__get__(value)
                except AttributeError:
                    pass
    return {**fields, "args": value.args} if is_a(value, BaseException) else fields


def is_opaque(value):
    """Its state lies where a copy cannot reach it."""
    return not (is_a(value, KNOWN) or is_lazy(value) or (fields_of(value) and not hasattr(type(value), "__del__")))


def vary_text(variation, text, word):
    if variation == "wrong":
        return word[::-1] if text == word else word
    if variation == "longer" and len(text) < MAX_LENGTH:
        return word + text + text + word
    # Code may delete the path that it is given, so only a plain name is made, and never an empty one.
    marks = PATH_MARKS if is_a(text, str) else PATH_MARKS.encode()
    wrong = {"shorter": text.lstrip(marks)[:1], "reversed": text[::-1]}.get(variation, text)
    return wrong if wrong[:1].isalnum() and not any(mark in wrong for mark in (marks[:1], marks[1:2])) else text


def document_in(text):
    """The list or dictionary that a text holds as JSON."""
    try:
        return json.loads(text) if text.lstrip()[:1] in ("[", "{", b"[", b"{") else None
    except ValueError:
        return None


def vary_number(variation, number):
    if variation == "wrong":
        if is_a(number, float) and not abs(number) < 2**53:
            return 1.0
        return number + (-1 if number.real < 0 else 1)
    if variation == "shorter":
        return (number > 0) - (number < 0) if is_a(number, int) else number / 1000
    return {"longer": (number or 1) * 1000, "negative": -(number or 1), "empty": number * 0}.get(variation, number)


class Stranger:
    pass


class Variation:
    def __init__(self, name, hasty=False):
        """`hasty`: it stops at the first change, which is enough to learn that there is one."""
        self.name, self.hasty = name, hasty
        self.changed = False
        self.budget = MAX_VALUES
        self.seen = set()
        self.cut_short = False

    def visit(self, value, depth=0):
        if self.hasty and self.changed:
            return value
        self.budget -= 1
        self.cut_short |= self.budget < 0 or depth > MAX_DEPTH
        if self.budget < 0 or depth > MAX_DEPTH or id(value) in self.seen:
            return value
        self.seen.add(id(value))
        try:
            wrong = self.varied(value, depth)
        except Exception:
            # A subclass whose constructor takes something else.
            wrong = value
        finally:
            self.seen.discard(id(value))
        self.changed = wrong is not value
        return wrong

    def varied(self, value, depth):
        name = self.name
        if name == "foreign" and (is_a(value, FUNCTIONS) or is_opaque(value)):
            return Stranger()
        if is_a(value, CONTAINERS):
            return self.container(value, depth)
        if value is None or is_a(value, (bool, enum.Enum, os.PathLike, *FUNCTIONS)) or is_lazy(value):
            return self.other(value, depth) if name == "wrong" else value
        document = document_in(value) if name == "wrong" and type(value) in (str, bytes) else None
        if document is not None:
            # Other text would crash the parser, before any check could fail.
            text = json.dumps(self.visit(document, depth + 1))
            wrong = text if is_a(value, str) else text.encode()
        elif is_a(value, (str, bytes, bytearray)):
            wrong = type(value)(vary_text(name, value, WORD if is_a(value, str) else WORD.encode()))
        elif is_a(value, numbers.Number):
            wrong = value if is_a(value, float) and math.isnan(value) and name != "wrong" else vary_number(name, value)
        elif is_a(value, TIMES):
            days = {"wrong": 1.05, "longer": 4000, "shorter": -4000}.get(name, 0)
            wrong = value + datetime.timedelta(days=days)
        else:
            return self.instance(value, depth)
        return value if wrong == value else wrong

    def other(self, value, depth):
        if value is None:
            return WORD
        if is_a(value, bool):
            return not value
        if is_a(value, enum.Enum):
            return next((member for member in type(value) if member is not value and member), value)
        if is_a(value, os.PathLike):
            return value.parent / WORD
        if depth > 0:
            return value
        if is_lazy(value):
            return (vary("wrong", item) for item in value)
        return lambda *args, **named: vary("wrong", value(*args, **named))

    def container(self, value, depth):
        name = self.name
        is_table = is_a(value, dict)
        items = list(value.items() if is_table else value)
        # A tuple's length is part of its shape.
        resizable = (
            not is_a(value, tuple) or not items or (name == "longer" and depth == 0 and not hasattr(value, "_make"))
        )
        extra = (WORD, WORD) if is_table else WORD
        if name == "empty" and resizable:
            varied = []
        elif name == "wrong" and not items:
            varied = [extra]
        elif name in ("reversed", "shorter") and is_a(value, (list, set)) and len(items) > 1:
            varied = items[::-1] if name == "reversed" else items[:1]
        else:
            varied = [self.item(item, is_table, depth) for item in items]
            if name == "longer" and resizable and len(items) < MAX_LENGTH:
                varied.append(items[0] if items and is_a(value, (list, tuple)) else extra)
        if len(varied) == len(items) and all(new is old for new, old in zip(varied, items)):
            return value
        if not is_table:
            return getattr(value, "_make", type(value))(varied)
        table = copy.copy(value)
        table.clear()
        for key, field in varied:
            table[key] = field
        return table

    def item(self, item, is_pair, depth):
        if not is_pair:
            return self.visit(item, depth + 1)
        wrong = self.visit(item[1], depth + 1)
        return item if wrong is item[1] else (item[0], wrong)

    def instance(self, value, depth):
        if is_opaque(value):
            return value + 1 if self.name == "wrong" and hasattr(type(value), "__array__") else value
        fields = fields_of(value)
        wrong = {key: field if key.startswith("__") else self.visit(field, depth + 1) for key, field in fields.items()}
        if all(wrong[key] is field for key, field in fields.items()):
            return value
        twin = type(value).__new__(type(value))
        for key, field in wrong.items():
            object.__setattr__(twin, key, field)
        return twin


def vary(variation, value, hasty=False):
    """Returns `value` itself where the variation changes nothing, and never alters it."""
    return Variation(variation, hasty).visit(value)


def defies(value):
    """Whether some part of the value has no wrong counterpart."""
    variation = Variation("foreign", hasty=True)
    # Only a function, or a value whose state is hidden, has a foreign counterpart.
    holds_one = variation.visit(value) is not value and not is_a(value, FUNCTIONS)
    return variation.cut_short or holds_one


def spoil(target):
    """Makes an object wrong in place, and returns the functions that put it back."""
    if type(target) in (list, dict, set):
        fill = target.extend if is_a(target, list) else target.update
        real, wrong = copy.copy(target), vary("wrong", target)
        if wrong is target:
            return []
        target.clear()
        fill(wrong)
        return [lambda: (target.clear(), fill(real))]
    repairs = []
    for key, real in fields_of(target).items():
        wrong = real if key.startswith("__") or callable(real) else vary("wrong", real)
        if wrong is not real:
            try:
                object.__setattr__(target, key, wrong)
            except (AttributeError, TypeError):
                continue
            repairs.append(lambda key=key, real=real: object.__setattr__(target, key, real))
    return repairs


_short = reprlib.Repr()
_short.maxstring = _short.maxother = MAX_PREVIEW


def preview(value):
    if type(value).__repr__ is object.__repr__:
        text = f"{type(value).__name__}({_short.repr(fields_of(value))[1:-1]})"
    else:
        text = _short.repr(value)
    return "`" + (text if len(text) <= MAX_PREVIEW else text[:MAX_PREVIEW] + "…").replace("`", "'") + "`"
