"""Has the browser's Python refuse what the marker's older one would, as a bot runs.

The server finds the syntax that it would refuse. What is left is names and annotations.
"""

import ast
import builtins
import sys
from types import CodeType, ModuleType
from typing import Any, TypedDict

# From this version on, an annotation is not looked at until somebody asks for it.
_LAZY_ANNOTATIONS = [3, 14]
_ONLY_IN_A_BROWSER = {"js", "pyodide", "pyodide_js"}


class Python(TypedDict):
    """What a Python has: its standard modules, and the names in the most used of them."""

    version: list[int]
    modules: list[str]
    names: dict[str, list[str]]


def compiled_as(python: Python, source: str, file: str) -> CodeType:
    """Compiles the source so that its annotations are evaluated when that Python would."""
    tree = ast.parse(source, file)
    if python["version"] < _LAZY_ANNOTATIONS and not _postpones_annotations(tree):
        tree = ast.fix_missing_locations(_EagerAnnotations().visit(tree))
    return compile(tree, file, "exec", dont_inherit=True)


def builtins_of(python: Python) -> dict[str, Any]:
    """Returns the built-ins for a bot, whose `import` finds only what that Python has."""
    missing = {*sys.stdlib_module_names, *_ONLY_IN_A_BROWSER} - {*python["modules"]}

    def import_known(name: str, *rest: Any, **named: Any) -> ModuleType:
        if (package := name.partition(".")[0]) in missing:
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        return _without_new_names(python, builtins.__import__(name, *rest, **named))

    return vars(_without_new_names(python, builtins)) | {"__import__": import_known}


def _without_new_names(python: Python, module: ModuleType) -> ModuleType:
    if (known := python["names"].get(module.__name__)) is None:
        return module
    older = ModuleType(module.__name__)
    vars(older).update(vars(module))
    for name in vars(module).keys() - known:
        if not name.startswith("_"):
            delattr(older, name)
    return older


def _postpones_annotations(tree: ast.Module) -> bool:
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
    futures = (
        alias.name for node in imports if node.module == "__future__" for alias in node.names
    )
    return "annotations" in futures


class _EagerAnnotations(ast.NodeTransformer):
    """Adds a statement that evaluates each annotation, but those of a function's own variables."""

    def __init__(self) -> None:
        self._scopes: list[ast.AST] = []

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._visit_scope(node)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.AST]:
        self._visit_scope(node)
        # Its annotations may name its type parameters, which do not exist outside it.
        if getattr(node, "type_params", None):
            return [node]
        parameters = (one for one in ast.walk(node.args) if isinstance(one, ast.arg))
        annotations = [*(one.annotation for one in parameters), node.returns]
        return [*map(_evaluation, filter(None, annotations)), node]

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> list[ast.AST]:
        return self.visit_FunctionDef(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.AST]:
        if self._scopes and not isinstance(self._scopes[-1], ast.ClassDef):
            return [node]
        return [node, _evaluation(node.annotation)]

    def _visit_scope(self, node: ast.AST) -> None:
        self._scopes.append(node)
        self.generic_visit(node)
        self._scopes.pop()


def _evaluation(annotation: ast.expr) -> ast.stmt:
    # In a tuple, a string cannot pass for a docstring, and a starred name is allowed.
    return ast.copy_location(ast.Expr(ast.Tuple([annotation], ast.Load())), annotation)
