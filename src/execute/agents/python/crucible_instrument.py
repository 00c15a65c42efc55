"""Instruments production modules as they are imported. Lines and stack depth stay as they were."""

import ast
import os
import runpy
from importlib.machinery import SourceFileLoader

import crucible_probe as probe

TEMPLATE = """
_crucible_call = __crucible__({id!r})
if _crucible_call.watching:
    [{names}] = _crucible_call.begin([{names}])
    if _crucible_call.skips:
        {skip}
try:
    {leave}
except (Exception, SystemExit) as _crucible_error:
    if not _crucible_call.threw(_crucible_error):
        raise
finally:
    _crucible_call.exit()
"""
CONSTRUCTORS = ("__init__", "__post_init__", "__attrs_post_init__")
# The interpreter calls these when it pleases.
UNTOUCHED = ("__del__", "__getattribute__", "__hash__", "__new__", "__init_subclass__", "__class_getitem__")
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


def own_nodes(function):
    pending = list(function.body)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def placed(tree, at):
    for node in ast.walk(tree):
        ast.copy_location(node, at)
        if hasattr(node, "end_lineno"):
            node.end_lineno, node.end_col_offset = node.lineno, node.col_offset
    return tree


def pass_through(method, node):
    call = placed(ast.parse(f"_crucible_call.{method}(None)", mode="eval").body, node)
    call.args = [node.value] if node.value else call.args
    node.value = call


def instrument_function(function, name, file):
    nodes = list(own_nodes(function))
    if function.name in UNTOUCHED or any(isinstance(node, ast.Name) and node.id == "locals" for node in nodes):
        return
    parameters = function.args
    names = [arg.arg for arg in (*parameters.posonlyargs, *parameters.args, *parameters.kwonlyargs)]
    generates = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in nodes)
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    valued = generates or any(node.value and getattr(node.value, "value", True) is not None for node in returns)
    traits = "c" * (function.name in CONSTRUCTORS) + "g" * generates + "r" * valued
    for node in nodes:
        if isinstance(node, ast.Yield):
            pass_through("yielded", node)
        elif isinstance(node, ast.Return) and not generates:
            pass_through("leave", node)
    source = TEMPLATE.format(
        id=f"{traits}|{function.lineno}|{function.col_offset + 1}|{name}|{file}",
        names=", ".join(names),
        skip="return" if generates else "return _crucible_call.value",
        leave="pass" if generates else "return _crucible_call.leave(None)",
    )
    wrapper = placed(ast.parse(source), function).body
    start = 0 if ast.get_docstring(function, clean=False) is None else 1
    wrapper[-1].body[:0] = function.body[start:]
    function.body[start:] = wrapper


def instrument(node, file, owner=""):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            instrument(child, file)
            instrument_function(child, owner + child.name, file)
        elif not isinstance(child, ast.expr):
            instrument(child, file, child.name + "." if isinstance(child, ast.ClassDef) else owner)


def add_marks(tree, marks):
    """Puts a call of the probe before the outermost statement, or into the comprehensions, on each marked line."""
    by_line, items = {}, {}
    for line, mark, form in marks:
        (items if form == "item" else by_line).setdefault(line, []).append(mark)
    for node in ast.walk(tree):
        # A line number does not tell two comprehensions apart, so either may pass the mark.
        for mark in items.get(node.elt.lineno, ()) if isinstance(node, (ast.GeneratorExp, ast.ListComp)) else ():
            node.generators[0].ifs.insert(0, placed(ast.parse(f"not __crucible_at__({mark})"), node).body[0].value)
        for name in ("body", "orelse", "finalbody"):
            statements = getattr(node, name, None)
            if isinstance(statements, list) and not isinstance(node, (ast.Module, ast.ClassDef)):
                statements[:] = [part for statement in statements for part in with_marks(statement, by_line)]


def with_marks(statement, by_line):
    line = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    calls = [placed(ast.parse(f"__crucible_at__({mark})"), statement).body[0] for mark in by_line.pop(line, ())]
    return [*calls, statement]


def install(root, production, marks):
    """Returns a function that compiles a file of the project as it would be imported, or gives None."""
    files = {os.path.join(root, *file.split("/")): file for file in (*production, *marks)}
    get_code, exec_module = SourceFileLoader.get_code, SourceFileLoader.exec_module

    def compiled(path):
        file = files.get(os.path.realpath(path))
        if file is None:
            return None
        try:
            tree = ast.parse(SourceFileLoader(file, path).get_data(path), path)
            if file in marks:
                add_marks(tree, marks[file])
            else:
                probe.scope.touches = True
                instrument(tree, file)
            return compile(tree, path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            # Blocks nested to the compiler's limit. A real syntax error is raised again by the usual loader.
            return None

    def exec_quietly(self, module):
        if files.get(os.path.realpath(self.path)) not in production:
            return exec_module(self, module)
        with probe.loading:
            return exec_module(self, module)

    def read_script(*args, read=runpy._get_code_from_file):
        """`runpy.run_path` uses no loader. Older versions of Python also give the file's name."""
        real = read(*args)
        code = compiled(os.fsdecode(args[-1]))
        return real if code is None else (code, *real[1:]) if isinstance(real, tuple) else code

    runpy._get_code_from_file = read_script
    SourceFileLoader.get_code = lambda self, name: compiled(self.path) or get_code(self, name)
    SourceFileLoader.exec_module = exec_quietly
    return compiled
