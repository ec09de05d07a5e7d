"""The open cells of the proofs: plain SymPy that a reader can paste, and that can fail."""

import ast
import copy

import nbformat
import pytest

import proofkit
from scripts.proofs.record import proof_chapters

CODE = {
    path.stem: [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for path in proof_chapters()
}


def is_sympy(cell):
    return "sympy" in cell.metadata.get("tags", [])


every_cell = pytest.mark.parametrize(
    "cell",
    [
        pytest.param(cell, id=f"{name}-{cell.execution_count}")
        for name, cells in CODE.items()
        for cell in filter(is_sympy, cells)
    ],
)


def run(statement, names):
    exec(compile(ast.Module([statement], []), "<cell>", "exec"), names)


def with_a_wrong_number(statement):
    for place, node in enumerate(ast.walk(statement)):
        if isinstance(node, ast.Constant) and str(node.value).replace(".", "").isdigit():
            for wrong in (2 * float(node.value) + 1, float(node.value) // 2 - 1):
                spoilt = copy.deepcopy(statement)
                list(ast.walk(spoilt))[place].value = int(wrong)
                yield spoilt


def fails(statement, names):
    try:
        run(statement, dict(names))
    except (AssertionError, TypeError):  # SymPy raises the second if it cannot decide
        return True
    return False


@pytest.mark.parametrize("name", sorted(CODE.keys() - {"variant"}))
def test_every_proof_works_something_out_in_the_open(name):
    assert any(is_sympy(cell) and not cell.source.startswith("# Solution") for cell in CODE[name])


@every_cell
def test_a_cell_runs_alone_and_a_wrong_number_fails_it(cell):
    statements = ast.parse(cell.source).body
    imports = [ast.unparse(x) for x in statements if isinstance(x, ast.Import | ast.ImportFrom)]
    assert imports == ["import sympy as sp"]
    names, mutants = {}, []
    for statement in statements:
        if isinstance(statement, ast.Assert):
            mutants += [fails(spoilt, names) for spoilt in with_a_wrong_number(statement)]
        run(statement, names)
    assert any(isinstance(x, ast.Assert) for x in statements)
    assert any(mutants) or not mutants


@every_cell
def test_a_cell_is_open_and_shows_a_typeset_result(cell):
    assert cell.metadata.tags == ["sympy"]
    assert "text/latex" in cell.outputs[-1].data


def bound_names(node):
    """What a cell binds at its top level."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.comprehension | ast.Lambda):
        return set()
    return set().union(*map(bound_names, ast.iter_child_nodes(node)))


@pytest.mark.parametrize("name", CODE)
def test_no_cell_spoils_another_so_any_may_be_run_again(name):
    """A cell of SymPy may take any name that the other cells import or define afresh."""
    trees = [(cell, ast.parse(cell.source)) for cell in CODE[name]]
    spoilt = set()
    for cell, tree in trees:
        if is_sympy(cell):
            spoilt |= bound_names(tree)
        else:
            assert bound_names(tree) & set(proofkit.__all__) == set()
    for cell, tree in trees:
        if not is_sympy(cell):
            fresh = bound_names(tree) | {x.arg for x in ast.walk(tree) if isinstance(x, ast.arg)}
            names = [x for x in ast.walk(tree) if isinstance(x, ast.Name)]
            fresh |= {x.id for x in names if isinstance(x.ctx, ast.Store)}
            if "from proofkit import *" in cell.source:
                fresh |= set(proofkit.__all__)
            assert {x.id for x in names} & spoilt - fresh == set(), cell.source
