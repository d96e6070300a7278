"""Prints whether a script's output may depend on chance, or on the order of a set of strings."""

from __future__ import annotations

import ast
import os
import sys

SETS = {"set", "frozenset"}
UNSTEADY_MODULES = {"builtins", "numpy.random", "random", "secrets"}
# What can be done with a set without seeing its order. With a `key`, a tie would show it.
BLIND_FUNCTIONS = {"bool", "len", "max", "min", "sorted"}
BLIND_METHODS = {"add", "clear", "discard", "remove", "update"}

with open(sys.argv[1], "rb") as file:
    tree = ast.parse(file.read())
parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def is_blind(use: ast.AST) -> bool:
    parent = parents[use]
    if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Name):
        return parent.func.id in BLIND_FUNCTIONS and not parent.keywords
    if isinstance(parent, ast.Attribute):
        return parent.attr in BLIND_METHODS
    return isinstance(parent, ast.Compare)


def hides_order(made: ast.AST) -> bool:
    """Whether a new set is only used blindly, at once or through one variable."""
    parent = parents[made]
    if not isinstance(parent, ast.Assign):
        return is_blind(made)
    [target, *others] = parent.targets
    if others or not isinstance(target, ast.Name) or type(parents[parent]) is ast.ClassDef:
        return False
    uses = [it for it in parents if isinstance(it, ast.Name) and it.id == target.id]
    return all(is_blind(use) for use in uses if isinstance(use.ctx, ast.Load))


def is_unsteady(module: str) -> bool:
    """One of the user's own may do anything."""
    path = os.path.join(os.path.dirname(os.path.realpath(sys.argv[1])), module.partition(".")[0])
    return module in UNSTEADY_MODULES or os.path.exists(path) or os.path.exists(path + ".py")


def may_vary(node: ast.AST) -> bool:
    parent = parents[node]
    if isinstance(node, (ast.Set, ast.SetComp)):
        return not hides_order(node)
    if isinstance(node, ast.Name) and node.id in SETS:
        return not (isinstance(parent, ast.Call) and parent.func is node and hides_order(parent))
    if isinstance(node, ast.Attribute) and node.attr in ("keys", "items"):
        # A dictionary's views make sets under `|`, `&`, `-` and `^`.
        return isinstance(parents[parent], (ast.BinOp, ast.Assign))
    if isinstance(node, ast.Attribute):
        return node.attr == "random"
    if isinstance(node, ast.Import):
        return any(is_unsteady(alias.name) for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return is_unsteady(node.module or "")
    return isinstance(node, ast.Name) and node.id in ("hash", "eval", "exec")


print(any(map(may_vary, parents)))
