"""What the pages share about Larkfield: its tickets, its points score and what its team asks for."""

from pathlib import Path

import pandas as pd

from cutline import Ranking, Words, read_table

WORDS = Words("ticket", "escalated", "other", "points")
CAPACITY = 0.20
TARGET_RECALL = 0.40

# Few enough to count by hand.
TEN = pd.DataFrame(
    {
        "ticket_id": [f"T-{number}" for number in range(1, 11)],
        "points": [4, 2, 3, 3, 1, 0, 1, 2, 0, 1],
        "escalated": [1, 0, 1, 0, 1, 0, 0, 1, 0, 0],
    }
)


def load(name: str) -> pd.DataFrame:
    """The tickets of 'train', 'valid' or 'test', with their points."""
    tickets = read_table(Path(__file__).parent / "data" / "larkfield" / f"{name}.csv")
    tickets["urgent"] = (tickets["priority"] == 1).astype(int)
    tickets["points"] = tickets[["urgent", "warranty", "repeat_contact", "angry_words"]].sum(axis=1)
    return tickets


def ranked(tickets: pd.DataFrame) -> Ranking:
    return Ranking(tickets["escalated"], tickets["points"], words=WORDS)
