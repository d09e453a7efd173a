"""Simple sympy expressions as plain data, rebuilt from a whitelist and never evaluated."""

import re
from typing import Any

import sympy

MOST_NODES = 5000
NAME = re.compile(r"[\w\\{}^,' -]{1,100}")  # never code, even if a test prints and parses it
LARGEST_EXPONENT = 10_000  # of a Float, in bits

CONSTANTS = {
    type(value).__name__: value
    for value in (sympy.pi, sympy.E, sympy.I, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan)
    + (sympy.true, sympy.false)
}
OPERATORS = {
    name: getattr(sympy, name)
    for name in """Add Mul Pow Abs Min Max sign floor ceiling exp log factorial binomial
    sin cos tan asin acos atan sinh cosh tanh Equality Unequality
    LessThan GreaterThan StrictLessThan StrictGreaterThan""".split()
}


def flatten(expression: Any) -> list[Any]:
    """The nodes of `expression`, each after its arguments. ValueError if it is not simple."""
    nodes = []
    for node in sympy.postorder_traversal(expression):
        nodes.append(_describe(node))
        if len(nodes) > MOST_NODES:
            raise ValueError("the expression is too large")
    return nodes


def _describe(node: Any) -> list[Any]:
    name = type(node).__name__
    if type(node) is sympy.Symbol and NAME.fullmatch(node.name):
        return ["Symbol", node.name, node.assumptions0]
    if isinstance(node, sympy.Rational):
        return ["Rational", hex(node.p), hex(node.q)]
    if isinstance(node, sympy.Float) and abs(node._mpf_[2]) + node._prec <= LARGEST_EXPONENT:
        sign, mantissa, exponent, _ = node._mpf_
        return ["Float", hex(-mantissa if sign else mantissa), int(exponent), node._prec]
    if name in CONSTANTS:
        return [name]
    if OPERATORS.get(name) is type(node):
        return [name, len(node.args)]
    raise ValueError(f"{name} is not a simple expression")


def rebuild(nodes: list[Any]) -> Any:
    """The inverse of `flatten`. No text reaches sympy's parser, which would `eval` it."""
    stack: list[Any] = []
    if len(nodes) > MOST_NODES:
        raise ValueError("the expression is too large")
    for node in nodes:
        match node:
            case ["Symbol", str(name), dict(assumptions)] if NAME.fullmatch(name):
                stack.append(sympy.Symbol(name, **{k: bool(v) for k, v in assumptions.items()}))
            case ["Rational", str(p), str(q)]:
                stack.append(sympy.Rational(int(p, 16), int(q, 16)))
            case ["Float", str(mantissa), int(exponent), int(bits)] if (
                abs(exponent) + abs(bits) <= LARGEST_EXPONENT
            ):
                exact = sympy.Integer(int(mantissa, 16)) * sympy.Integer(2) ** exponent
                stack.append(sympy.Float(exact, precision=bits))
            case [str(name)]:
                stack.append(CONSTANTS[name])
            case [str(name), int(count)] if 0 < count <= len(stack):
                stack[-count:] = [OPERATORS[name](*stack[-count:], evaluate=False)]
            case _:
                raise ValueError("not an expression")
    (expression,) = stack
    return expression
