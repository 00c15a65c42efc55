"""The ways to break a function, by what it is given and what it gives."""

import json
import os
import re

from crucible_values import Stranger, is_a, vary

SKIP = "skip "
MAX_STAND_IN = 200


def varying(variation):
    return lambda result, args, hasty=False: vary(variation, result, hasty)


def may_be_path(value):
    """The folder that a function was to make something in must not be mistaken for what it made."""
    return is_a(value, os.PathLike) or (is_a(value, (str, bytes)) and re.match(r"[\\/.~]|\w:|$", os.fsdecode(value)))


def echo(result, args, hasty=False):
    return next((arg for arg in args if type(arg) is type(result) and not may_be_path(arg)), result)


def bare(result, args, hasty=False):
    if is_a(result, dict):
        return {"crucible": "crucible"}
    kind = next((kind for kind in (bool, str, bytes, int, float, list, tuple) if is_a(result, kind)), None)
    if kind:
        return result if type(result) is kind else kind(result)
    return result if result is None else Stranger()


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


def skip_operator(result, args):
    if result is None or type(result) in (bool, int, str) and len(repr(result)) < MAX_STAND_IN:
        return SKIP + json.dumps({"is": "value", "value": result})
    return SKIP + json.dumps({"is": "self" if args and result is args[0] else "replay"})


def is_scalar(value):
    return type(value) in (str, bytes, int, float, bool)


def is_mock(value):
    return type(value).__module__ == "unittest.mock" and callable(value)
