"""Mutate each model answer. A mutant that keeps every point must behave as the original does.

"Behaves" is judged on inputs drawn here, which share nothing with the checks' generators.
"""

import ast
import copy
from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest

from coursekit.check.exercises import EXERCISES
from perceptron_lib import sequence_score

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.LtE: [ast.Lt, ast.GtE, ast.Eq],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
}
CALLS = {"max": "min", "reversed": "list", "argmax": "argmin", "zeros": "ones", "Counter": "set"}


def replacements(node, names):
    match node:
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(str(value)):
            return [ast.Constant(value + "x")]
        case ast.Name(name, ast.Load()):
            others = [CALLS[name]] if name in CALLS else names - {name} if name in names else []
            return [ast.Name(other, ast.Load()) for other in sorted(others)]
        case ast.Attribute(value, name) if name in CALLS:
            return [ast.Attribute(value, CALLS[name], ast.Load())]
        case ast.BinOp(left, _, right):
            return [left, right]
        case ast.If(_, body):
            return [ast.If(ast.Constant(True), body, []), ast.Pass()]
        case ast.For(target, items, body):
            return [ast.For(target, items, [*body, ast.Break()], []), ast.Pass()]
        case ast.stmt():
            return [ast.Pass()]
    return [operator() for operator in OPERATORS.get(type(node), [])]


def mutants(source):
    """The source with one operator, constant, name or statement changed, in every way."""
    tree = ast.parse(source)
    function = tree.body[-1]
    nodes = list(ast.walk(function))
    names = {node.arg for node in nodes if isinstance(node, ast.arg)}
    names |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for parent in nodes:
        for field, value in ast.iter_fields(parent):
            if field in ("annotation", "returns"):
                continue
            children = value if isinstance(value, list) else [value]
            for i, child in enumerate(children):
                for new in replacements(child, names):
                    changed = [*children[:i], new, *children[i + 1 :]]
                    setattr(parent, field, changed if isinstance(value, list) else new)
                    yield ast.unparse(ast.fix_missing_locations(tree))
                setattr(parent, field, value)


def number(r):
    return r.choice([r.randint(-3, 3), r.randint(-40, 40) / 8])


def vector(r):
    entries = {key: number(r) for key in r.sample("abcdef", r.randint(0, 6))}
    return r.choice([entries, defaultdict(float, entries)])


def labelled(r, labels):
    d = r.randint(1, 4)
    xs = np.array([[number(r) for _ in range(d)] for _ in range(r.randint(1, 7))])
    return xs, np.array(r.choices(labels, k=len(xs)))


def decoding(r):
    words, tags = r.choices("abA", k=r.randint(1, 5)), r.sample("WXYZ", r.randint(1, 4))
    keys = [("trans", a, b) for a in [*tags, "<s>"] for b in [*tags, "</s>"]]
    keys += [("emit", tag, word) for tag in tags for word in words]
    return words, tags, Counter({key: number(r) for key in keys if r.random() < 0.7})


def training(r):
    table = {(x, y): Counter(vector(r)) for x in range(4) for y in range(3)}

    def decode(x, theta):
        return max(range(3), key=lambda y: sum(theta.get(k, 0) * v for k, v in table[x, y].items()))

    examples = [(r.randrange(4), r.randrange(3)) for _ in range(r.randint(1, 5))]
    return examples, lambda x, y: table[x, y].copy(), decode, r.randint(1, 4), r.choice([1, 0.5, 4])


ARGUMENTS = {
    "perceptron_trace": lambda r: labelled(r, [-1, 1]),
    "train_binary": lambda r: (*labelled(r, [-1, 1]), r.randint(1, 9)),
    "train_multiclass": lambda r: (*labelled(r, range(3)), r.randint(3, 5), r.randint(1, 4)),
    "features": lambda r: (r.choices("abA", k=(n := r.randint(1, 6))), r.choices("XY", k=n)),
    "update_vector": lambda r: (vector(r), vector(r)),
    "viterbi": decoding,
    "train_structured": training,
    "train_averaged": training,
    "sparse_dot": lambda r: (vector(r), vector(r)),
    "sparse_update": lambda r: (vector(r), vector(r), number(r)),
}


def tidy(value):
    if isinstance(value, dict):
        return {key: round(item, 9) for key, item in value.items() if abs(item) > 1e-9}
    return value if callable(value) else np.array(value).tolist()


def behaviour(name, function, arguments):
    arguments = copy.deepcopy(arguments)
    result = function(*arguments)
    if name == "viterbi":
        result = sequence_score(arguments[0], result, arguments[2])
    return [None if name == "sparse_update" else tidy(result), *map(tidy, arguments)]


def agrees(name, function, inputs, expected):
    try:
        return [behaviour(name, function, arguments) for arguments in inputs] == expected
    except ValueError:
        return False


@pytest.mark.parametrize("name", EXERCISES)
def test_no_mutant_that_behaves_differently_keeps_every_point(name, solutions, define, mark, worth):
    random = Random(name)
    inputs = [ARGUMENTS[name](random) for _ in range(150)]
    original = define(name)
    expected = [behaviour(name, original, arguments) for arguments in inputs]
    # The checks also accept code that works on lists of points but not on arrays.
    as_lists = [[a.tolist() if isinstance(a, np.ndarray) else a for a in args] for args in inputs]
    all_mutants = list(mutants(solutions[name]))
    survivors = [code for code in all_mutants if mark(name, code).score == worth[name]]
    assert len(survivors) < len(all_mutants) / 4
    for code in survivors:
        mutant = define(name, code)
        assert any(agrees(name, mutant, form, expected) for form in (inputs, as_lists)), code
