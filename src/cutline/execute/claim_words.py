"""Keeps the plain words of claims out of what is compared, so that rewording one runs nothing."""

import re
from collections.abc import Sequence
from itertools import accumulate

from cutline.outputs import TEXT
from cutline.page import Expr, Result, Step, signature

_STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_CLAIM = re.compile(r"""\s*claim\((?P<condition>.+),\s*(?:text\s*=\s*)?(?P<words>"[^"\\]+"|'[^'\\]+')\s*\)\s*""", re.S)
_OTHER_USE = re.compile(r"\bdef\s+claim\b|\bclaim\b(?!\s*\()")


def signatures(steps: Sequence[Step]) -> list[tuple[object, ...]]:
    claims = _plain_claims(steps)
    return [("claim", claims[key]["condition"]) if key in claims else signature(s) for key, s in enumerate(steps)]


def with_current_words(results: list[Result], steps: Sequence[Step]) -> list[Result]:
    """The results of a run may be from before a claim was reworded."""
    claims, current = _plain_claims(steps), []
    for result in results:
        if result.key in claims and result.outputs:
            [output] = result.outputs
            result = result._replace(outputs=(output._replace(data={TEXT: claims[result.key]["words"][1:-1]}),))
        current.append(result)
    return current


def _plain_claims(steps: Sequence[Step]) -> dict[int, re.Match[str]]:
    """The expressions that are one call to claim() with a string in quotes, by their keys."""
    found = {}
    for key, step in enumerate(steps):
        if isinstance(step, Expr) and (claim := _CLAIM.fullmatch(step.source)) and _is_balanced(claim["condition"]):
            found[key] = claim
    may_be_redefined = found and any(_OTHER_USE.search(_without_text(step.source)) for step in steps)
    return {} if may_be_redefined else found


def _is_balanced(code: str) -> bool:
    depths = list(accumulate((1 if sign == "(" else -1 for sign in re.findall("[()]", _without_text(code))), initial=0))
    return min(depths) == depths[-1] == 0


def _without_text(code: str) -> str:
    return re.sub(f"{_STRING}|#.*", "", code)
