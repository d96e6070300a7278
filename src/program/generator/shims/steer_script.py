"""What a script's source shows about it. In doubt, each answer is the cautious one."""

from __future__ import annotations

import ast

# Sets, whose order differs from run to run, and the other ways to see a hash or an address.
UNSTEADY = {"set", "frozenset", "hash", "id", "object", "repr", "ascii", "dir", "type"}
UNSTEADY |= {"compile", "help", "breakpoint", "memoryview"}
# A dictionary's views make sets under `|`, `&`, `-` and `^`.
UNSTEADY_ATTRIBUTES = {"keys", "items", "abc"}
SEEDING = {"seed", "Random"}
# What may be done to the seed argument on its way to seeding.
CONVERSIONS = {"int", "str"}


def can_swallow_a_cut(tree: ast.AST) -> bool:
    """Whether the script might catch the `GivenUp` that stops a run, and so needs a fork."""
    return any(isinstance(node, (ast.Try, ast.With)) for node in ast.walk(tree))


def is_closed(tree: ast.Module, seed_places: list[int]) -> bool:
    """Whether nothing but its draws decides what a plain script prints."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Set, ast.SetComp)):
            return False
        if isinstance(node, ast.Name) and node.id in UNSTEADY:
            return False
        if isinstance(node, ast.Attribute) and node.attr in UNSTEADY_ATTRIBUTES:
            return False
        if isinstance(node, ast.ImportFrom) and node.module == "sys":
            return False
    return argument_only_seeds(tree, seed_places)


def argument_only_seeds(tree: ast.Module, seed_places: list[int]) -> bool:
    """Whether the seed argument goes nowhere but into one call that seeds `random`."""
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    seedings = [it for it in parents if isinstance(it, ast.Call) and name_of(it.func) in SEEDING]
    # Two different seeds may be equal for the one argument that a closed script is given.
    if sum(bool(call.args or call.keywords) for call in seedings) > 1:
        return False
    if any(defines(node) & CONVERSIONS for node in parents):
        return False
    redefined = {name for node in parents for name in defines(node)}

    def is_seeding(call: ast.Call) -> bool:
        if isinstance(call.func, ast.Attribute):
            return call in seedings and name_of(call.func.value) == "random"
        return call in seedings and name_of(call.func) not in redefined

    def only_seeds(node: ast.AST, names: frozenset[str]) -> bool:
        parent = parents[node]
        if isinstance(parent, ast.Call) and node in parent.args:
            if isinstance(parent.func, ast.Name) and parent.func.id in CONVERSIONS:
                return only_seeds(parent, names)
            return is_seeding(parent) and not redefined & {"random", "Random"}
        if isinstance(parent, ast.IfExp) and node is not parent.test:
            return only_seeds(parent, names)
        if not isinstance(parent, ast.Assign) or len(parent.targets) > 1:
            return False
        # A variable of a class can be read as an attribute.
        target = parent.targets[0]
        if not isinstance(target, ast.Name) or any(type(it) is ast.ClassDef for it in parents):
            return False
        uses = [it for it in parents if isinstance(it, ast.Name) and it.id == target.id]
        return target.id not in names and all(
            only_seeds(use, names | {target.id}) for use in uses if use is not target
        )

    def is_harmless(argv: ast.AST) -> bool:
        parent = parents[argv]
        if isinstance(parent, ast.Call):
            return name_of(parent.func) == "len" and "len" not in redefined
        if not isinstance(parent, ast.Subscript) or not isinstance(parent.slice, ast.Constant):
            return False
        return parent.slice.value not in seed_places or only_seeds(parent, frozenset())

    return all(is_harmless(node) for node in parents if name_of(node) == "argv")


def name_of(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else None


def defines(node: ast.AST) -> set[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return {node.id}
    if isinstance(node, ast.alias) and node.asname:
        return {node.asname}
    return {node.arg} if isinstance(node, ast.arg) else set()
