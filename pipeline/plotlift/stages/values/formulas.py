"""The laws that a series' name may state, however it is typeset."""

import ast
import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

MAX_NAME = 200  # characters
MAX_SYMBOLS = 3  # a variable, and constants that are named but not given

DECIMAL = r"(?>\d+\.\d*|\.?\d+)"
NUMBER = rf"{DECIMAL}(?:[eE][-+]?\d{{1,2}})?"
SYMBOL = r"[^\W\d_]\w*"
CONSTANT = re.compile(r"(?!ln)\w\w?(_\w+)?")  # a symbol, not a word
TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<symbol>{SYMBOL})|\S")
SIGNS = str.maketrans("−–‐⁄∕·⋅∙•×∗≈≃≅↦→∼{}[]", "---//******=====~()()", "$\\")
SPELLINGS = [
    (r"\*\*", "^"),
    (r"\b(?:cdot|times)\b|(?<=\d)\s+x\s+(?=[^\W\d_])|(?<=\.\d)(\d*)\.(?!\d)", r"\1*"),  # OCR lowers a dot
    (rf"({DECIMAL})\s*[*x]\s*10\s*\^\s*(?:\(([-+]?\d+)\)|([-+]?\d+))(?![.\d])", r"\1e\2\3"),
    (rf"(?:√\^?|\bsqrt)\s*(\([^()]*\)|{SYMBOL}|{NUMBER})", r"(\1)^(1/2)"),
    (r"\bexp\s*\(", "e^("),
    (r"\bO\s*\(", "~("),
    (r"\bpropto\b|(?<!\S)α\s+(?=[\w(])", "∝"),  # OCR has no ∝
    (r"\s*±\s*" + NUMBER, ""),
]
# A name is one line of text, which loses where an exponent ends; OCR may also miss that it is raised.
FRACTIONAL_EXPONENT = r"\^\s*([-+]?\d+/\d+)(?![.\d])", r"^(\1)"
UNRAISED_EXPONENT = r"(?<=[^\W\d_]|\))(?=-?\d+\.\d)", "^"
CLAUSE_END = re.compile(r",(?!\d)|[;:]|[\s(]+[Rr]\s*\^?2\s*=|\s\((?=[^\W\d]\w*\s*=)")
GIVEN = re.compile(rf"(?<![\w^])({SYMBOL})\s*=\s*([-+]?{NUMBER})(?=\s*(?:[,;)]|$|{SYMBOL}\s*=))")
LEADING_WORD = re.compile(r"\s*(?!(?:log|ln|sin|cos|tanh?)[\d_]*\s)[^\W\d_]{2}[\w.-]*\s+")
TRAILING_WORDS = re.compile(r"(?:\s+(?:\([^()^]*\)|[^\W\d_]{2,}))+\s*$")
SUFFIXES = ("k", "K", "M", "B", "G", "T")  # "7B+1" is a size, not a line

Terms = dict[float, float]  # a sum of powers of the variable: factors by exponent


@dataclass(frozen=True, slots=True)
class Printed:
    value: float
    slack: float  # how far the rounding of the printed digits lets it move


@dataclass(frozen=True, slots=True)
class Law:
    form: Literal["power", "offset-power", "line"]  # a·x^b, a·x^b + c, or a·x + b
    a: Printed | None  # None for a proportion
    b: Printed
    c: Printed | None = None
    certain: bool = False  # units and settings look like laws too: "3 s^-1", "lr = 0.1/√t"


@lru_cache(maxsize=256)
def laws_in(name: str) -> tuple[Law, ...]:
    """Every way to read the name as a law, the plainest first."""
    text = re.sub(r"\^?([⁺⁻]?[⁰¹²³⁴-⁹]+(?:[.·⋅˙][⁰¹²³⁴-⁹]+)?)", lambda run: "^" + re.sub("[·⋅˙]", ".", run[1]), name)
    text = unicodedata.normalize("NFKC", text[:MAX_NAME])[:MAX_NAME].translate(SIGNS)
    for pattern, spelling in SPELLINGS:
        text = re.sub(pattern, spelling, text)
    laws: list[Law] = []
    for reading in dict.fromkeys([text, re.sub(*FRACTIONAL_EXPONENT, text)]):
        laws += _laws(reading, plain=reading == text)
    if (raised := re.sub(*UNRAISED_EXPONENT, text)) != text:
        laws += [law for law in _laws(raised, plain=False) if law.a]
    return tuple(laws)


def _laws(text: str, plain: bool) -> Iterator[Law]:
    given = dict(GIVEN.findall(text))
    for clause in CLAUSE_END.split(text):
        *before, right = re.split("([=∝~])", clause)
        left, relation = (before[-2].strip(), before[-1]) if before else ("", "")
        for formula, whole in _without_words(right):
            code, numbers, symbols = _as_python(formula, given)
            for variable in symbols if numbers or relation in ("∝", "~") else ():
                if not all(CONSTANT.fullmatch(symbol) for symbol in symbols if symbol != variable):
                    continue
                with suppress(SyntaxError, ValueError, ArithmeticError):
                    is_free = relation in ("∝", "~") or len(symbols) > 1
                    law = _law(ast.parse(code, mode="eval").body, numbers, symbols.index(variable), is_free)
                    certain = _is_certain(law, left if relation == "=" else None, variable)
                    if law.form != "line" or (relation == "=" and variable not in SUFFIXES and law.a):
                        yield Law(law.form, law.a, law.b, law.c, certain and plain and whole)


def _is_certain(law: Law, left: str | None, variable: str) -> bool:
    if law.a is None or not law.a.slack:
        return False
    if law.form == "line":
        return bool(law.b.value) or (variable == "x" and left is not None and left.endswith("y"))
    return variable == "x" or bool(law.b.slack and not law.b.value.is_integer())


def _without_words(text: str) -> Iterator[tuple[str, bool]]:
    """The text, and what is left of it without the words around it; each with whether it is the whole clause."""
    text = text.strip().removesuffix(")") if text.count(")") > text.count("(") else text
    for formula in dict.fromkeys([text, TRAILING_WORDS.sub("", text)]):
        yield formula, formula == text or not re.sub(r"\([^()]*\)", "", text[len(formula) :]).strip()
        while word := LEADING_WORD.match(formula):
            yield (formula := formula[word.end() :]), False


def _as_python(formula: str, given: dict[str, str]) -> tuple[str, list[Printed], list[str]]:
    """An expression in n0, n1... for the numbers and s0, s1... for the symbols. It is parsed, never run."""
    code, numbers, symbols = "", list[Printed](), list[str]()
    formula = re.sub(SYMBOL, lambda symbol: _with_values(symbol[0], given), formula)
    for token in TOKEN.finditer(formula):
        text, after = token[0], formula[token.end() :].lstrip()
        if token["number"]:
            # A whole number is exact as a base or in an exponent; elsewhere it is rounded.
            exact = text.isdecimal() and (after.startswith("^") or re.search(r"\*\*[-+(]*(n\d+/)?$", code))
            numbers.append(Printed(float(text), 0.0 if exact else 10.0 ** int(Decimal(text).as_tuple().exponent) / 2))
            text = f"n{len(numbers) - 1}"
        elif text == "e" and after.startswith("^"):
            numbers.append(Printed(math.e, 0.0))
            text = f"n{len(numbers) - 1}"
        elif token["symbol"]:
            symbols += [text] * (text not in symbols)
            text = f"s{symbols.index(text)}"
        elif text not in "+-*/^()":
            return "", [], []
        code += "*" * (text[0] in "ns(" and code[-1:] not in "+-*/(") + text.replace("^", "**")
    return (code, numbers, symbols) if len(symbols) <= MAX_SYMBOLS else ("", [], [])


def _with_values(symbol: str, given: dict[str, str]) -> str:
    """For "aT^b, a = 0.3, b = -0.5", where a constant's name runs into the variable's."""
    name = max((name for name in given if symbol.startswith(name)), key=len, default="")
    return f"({given[name]}){symbol[len(name) :]}" if name and len(symbol) - len(name) < 2 else symbol


def _law(tree: ast.expr, numbers: list[Printed], variable: int, is_free: bool) -> Law:
    """Raises `ValueError` for a formula of another form. Slacks come from moving each number by its own in turn."""
    names = {f"n{index}": {0.0: number.value} for index, number in enumerate(numbers)} | {f"s{variable}": {1.0: 1.0}}
    values = _parameters(_terms(tree, names))
    slacks = [0.0] * 3
    for index, number in enumerate(numbers):
        moved = _parameters(_terms(tree, names | {f"n{index}": {0.0: number.value + number.slack}}))
        slacks = [slack + abs(new - old) for slack, new, old in zip(slacks, moved, values, strict=True)]
    if not all(map(math.isfinite, (*values, *slacks))) or not values[0]:
        raise ValueError
    a, b, c = (Printed(float(f"{value:.12g}"), slack) for value, slack in zip(values, slacks, strict=True))
    if is_free and (c.value or (b.value == 1 and not b.slack and "s1" in ast.dump(tree))):
        raise ValueError
    if b == Printed(1.0, 0.0) and not is_free:
        return Law("line", a, c)
    if c.value:
        return Law("offset-power", a, b, c)
    return Law("power", None if is_free or a == Printed(1.0, 0.0) else a, b)


def _parameters(terms: Terms) -> tuple[float, float, float]:
    """Factor, exponent and offset."""
    ((exponent, factor),) = ((exponent, factor) for exponent, factor in terms.items() if exponent)
    return factor, exponent, terms.get(0.0, 0.0)


def _terms(node: ast.expr, names: dict[str, Terms]) -> Terms:
    """A symbol that is not the variable counts as 1. Unpacking raises where a sum stands for a single term."""
    match node:
        case ast.Name(name):
            return names.get(name, {0.0: 1.0})
        case ast.UnaryOp(op, operand):
            return _times(_terms(operand, names), {0.0: -1.0 if isinstance(op, ast.USub) else 1.0})
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            first, second = _terms(left, names), _terms(right, names)
            sign = -1 if isinstance(op, ast.Sub) else 1
            return {key: first.get(key, 0.0) + sign * second.get(key, 0.0) for key in first | second}
        case ast.BinOp(left, ast.Mult(), right):
            return _times(*sorted((_terms(left, names), _terms(right, names)), key=len, reverse=True))
        case ast.BinOp(left, ast.Div(), right):
            return _times(_terms(left, names), _power(_terms(right, names), -1.0))
        case ast.BinOp(left, ast.Pow(), right) if "'s" not in ast.dump(right):
            return _power(_terms(left, names), _terms(right, names)[0.0])
    raise ValueError


def _times(terms: Terms, single: Terms) -> Terms:
    ((exponent, factor),) = single.items()
    return {key + exponent: value * factor for key, value in terms.items()}


def _power(single: Terms, power: float) -> Terms:
    ((exponent, factor),) = single.items()
    return {exponent * power: math.pow(factor, power)}
