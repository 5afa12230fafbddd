"""Words that follow the data."""


def versus(value: float, other: float, above: str, below: str, level: str) -> str:
    """Compares at three places, as the pages show numbers, so that '0.315 is above 0.315' is never written."""
    value, other = round(value, 3), round(other, 3)
    return above if value > other else below if value < other else level
