"""What a course calls its cases, so that generated text speaks its language."""

from dataclasses import dataclass

from cutline.formatting import counted


@dataclass(frozen=True)
class Words:
    """`positive` and `negative` go before the noun: Words("ticket", "escalated", "other")."""

    case: str = "case"
    positive: str = "positive"
    negative: str = "negative"
    score: str = "score"
    plural: str = ""

    @property
    def cases(self) -> str:
        return self.plural or f"{self.case}s"

    @property
    def positives(self) -> str:
        return f"{self.positive} {self.cases}"

    @property
    def negatives(self) -> str:
        return f"{self.negative} {self.cases}"

    def count(self, number: float, adjective: str = "") -> str:
        """'1 ticket', or with an adjective '183 escalated tickets'."""
        return counted(number, f"{adjective} {self.case}".strip(), f"{adjective} {self.cases}".strip())
