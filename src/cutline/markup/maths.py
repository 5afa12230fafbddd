"""LaTeX to MathML, at build time."""

from functools import cache

from math_core import LatexError, LatexToMathML

from cutline.errors import CutlineError
from cutline.markup.document import Maths


def mathml(maths: Maths) -> str:
    try:
        html = _converter().convert_with_local_state(maths.latex, displaystyle=maths.display)
    except LatexError as error:
        excerpt = " ".join(maths.latex.split())[:60]
        cause = str(error).lstrip("0123456789: ").rstrip(".")
        raise CutlineError(
            f'The formula "{excerpt}" is not valid LaTeX: {cause}. For a plain dollar sign, write \\$.'
        ) from None
    return (
        f'<span class="formula scroll" tabindex="0" role="group" aria-label="Formula">{html}</span>'
        if maths.display
        else html
    )


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
