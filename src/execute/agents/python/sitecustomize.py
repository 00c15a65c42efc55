"""Makes every Python process in the copy import the project from the copy, even if it is installed elsewhere."""

import builtins
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

ORIGIN = os.environ["CRUCIBLE_ORIGIN"]
ROOT = os.environ["CRUCIBLE_ROOT"]
PROJECT = os.environ["CRUCIBLE_PROJECT"]
HERE = os.path.dirname(__file__)


def in_copy(path):
    """The same place in the copy. A virtual environment is linked, not copied, so it stays where it is."""
    real = os.path.realpath(path)
    if real != ORIGIN and not real.startswith(ORIGIN + os.sep):
        return path
    moved = ROOT + real[len(ORIGIN) :]
    return path if os.path.realpath(moved) == real or "site-packages" in real else moved


def source_of_installed(name, spec):
    """Where the copy holds a package that was installed with a plain `pip install .`."""
    source = os.path.join(PROJECT, "src", name, "__init__.py")
    if "site-packages" not in spec.origin or not os.path.isfile(source):
        return spec.origin
    compiled = any(
        file.endswith((".so", ".pyd")) for _, _, files in os.walk(os.path.dirname(spec.origin)) for file in files
    )
    return spec.origin if compiled else source


class Redirect:
    """Corrects the finders that editable installs add, which name the user's tree and ignore `sys.path`."""

    def find_spec(self, name, path=None, target=None):
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        for finder in later:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return self.corrected(name, spec) if path is None or finder is not PathFinder else spec
        return None

    def corrected(self, name, spec):
        if spec.has_location:
            moved = in_copy(source_of_installed(name, spec))
            if moved == spec.origin:
                return spec
            if not os.path.exists(moved):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return spec_from_file_location(name, moved)
        folders = list(spec.submodule_search_locations or [])
        if folders == [in_copy(folder) for folder in folders]:
            return spec
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [in_copy(folder) for folder in folders]
        return namespace


# Edited code calls this, also in a process that has no agent.
builtins.__crucible_at__ = lambda mark: False
sys.path[:] = [in_copy(entry) for entry in sys.path]
sys.meta_path.insert(0, Redirect())

_shadowed = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != HERE])
if _shadowed is not None:
    _shadowed.loader.exec_module(module_from_spec(_shadowed))

if "CRUCIBLE_CHILD" in os.environ:
    import crucible_child  # noqa: F401
