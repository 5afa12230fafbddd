"""Writes the course's data files next to this script.

    python reset.py            the tickets that give the published counts
    python reset.py --seed 7   another sample from the same made-up shop

Every draw comes from random.random(), the one method whose results Python promises never to change.
"""

import argparse
import csv
from bisect import bisect_right
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
COLUMNS = ["ticket_id", "opened_at", "priority", "warranty", "repeat_contact", "angry_words", "escalated"]


class Period(NamedTuple):
    start: datetime
    end: datetime
    rows: int
    escalated: int


class Ticket(NamedTuple):
    signs: tuple[int, ...]
    escalated: int


PERIODS = {
    "train": Period(datetime(2025, 1, 1), datetime(2026, 5, 1), 16939, 1983),
    "valid": Period(datetime(2026, 5, 1), datetime(2026, 6, 1), 1179, 183),
    "test": Period(datetime(2026, 6, 1), datetime(2026, 7, 1), 1002, 157),
}

# May's tickets, which are also the population that every other sample is drawn from.
# (priority 1, warranty, repeat contact, angry words): (not escalated, escalated)
MAY = {
    (0, 0, 0, 0): (303, 17),
    (1, 0, 0, 0): (22, 6),
    (0, 1, 0, 0): (45, 8),
    (0, 0, 1, 0): (224, 26),
    (0, 0, 0, 1): (178, 23),
    (1, 1, 0, 0): (5, 2),
    (1, 0, 1, 0): (16, 6),
    (1, 0, 0, 1): (15, 7),
    (0, 1, 1, 0): (27, 9),
    (0, 1, 0, 1): (21, 7),
    (0, 0, 1, 1): (77, 19),
    (1, 1, 1, 0): (7, 5),
    (1, 1, 0, 1): (6, 4),
    (1, 0, 1, 1): (17, 13),
    (0, 1, 1, 1): (19, 13),
    (1, 1, 1, 1): (14, 18),
}
# May's 2-point tickets in arrival order, as stretches of (tickets, escalated).
TIE_STRETCHES = [(47, 13), (72, 18), (92, 19)]
PRIORITY_2_SHARE = 0.55  # of the tickets that are not priority 1
OPENS_AT_HOUR, OPEN_MINUTES = 8, 12 * 60


def shuffled(tickets: list[Ticket], random: Random) -> list[Ticket]:
    return sorted(tickets, key=lambda _: random.random())


def published_may(random: Random) -> list[Ticket]:
    tickets = [
        Ticket(signs, escalated)
        for signs, counts in MAY.items()
        for escalated, count in enumerate(counts)
        for _ in range(count)
    ]
    tickets = shuffled(tickets, random)
    tied = [ticket for ticket in tickets if sum(ticket.signs) == 2]
    quiet, escalated = ([ticket for ticket in tied if ticket.escalated == outcome] for outcome in (0, 1))
    in_order = []
    for size, hits in TIE_STRETCHES:
        stretch = [escalated.pop() for _ in range(hits)] + [quiet.pop() for _ in range(size - hits)]
        in_order += shuffled(stretch, random)
    next_tied = iter(in_order)
    return [next(next_tied) if sum(ticket.signs) == 2 else ticket for ticket in tickets]


def sample(rows: int, escalated: int, random: Random) -> list[Ticket]:
    patterns, tickets = list(MAY), []
    for outcome, count in enumerate((rows - escalated, escalated)):
        ends = list(accumulate(counts[outcome] for counts in MAY.values()))
        tickets += [Ticket(patterns[bisect_right(ends, random.random() * ends[-1])], outcome) for _ in range(count)]
    return shuffled(tickets, random)


def by_chance(period: Period, random: Random) -> tuple[int, int]:
    """How many tickets arrive and escalate, when many customers each have a small chance of writing."""
    rows = sum(random.random() < 0.1 for _ in range(period.rows * 10))
    return rows, sum(random.random() < period.escalated / period.rows for _ in range(rows))


def arrivals(period: Period, count: int, random: Random) -> list[datetime]:
    minutes = sorted(int(random.random() * (period.end - period.start).days * OPEN_MINUTES) for _ in range(count))
    return [
        period.start + timedelta(days=minute // OPEN_MINUTES, hours=OPENS_AT_HOUR, minutes=minute % OPEN_MINUTES)
        for minute in minutes
    ]


def write_larkfield(seed: int | None) -> None:
    random = Random(f"larkfield {seed}")
    (HERE / "larkfield").mkdir(exist_ok=True)
    number = 10_000
    for name, period in PERIODS.items():
        if seed is not None:
            tickets = sample(*by_chance(period, random), random)
        elif name == "valid":
            tickets = published_may(random)
        else:
            tickets = sample(period.rows, period.escalated, random)
        with open(HERE / "larkfield" / f"{name}.csv", "w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(COLUMNS)
            for ticket, opened in zip(tickets, arrivals(period, len(tickets), random), strict=True):
                number += 1
                urgent, *flags = ticket.signs
                priority = 1 if urgent else 2 if random.random() < PRIORITY_2_SHARE else 3
                writer.writerow([f"LF-{number}", f"{opened:%Y-%m-%d %H:%M}", priority, *flags, ticket.escalated])


def restore_titanic() -> None:
    original = (HERE / "titanic" / "original.csv").read_text(encoding="utf-8")
    (HERE / "titanic" / "passengers.csv").write_text(original, encoding="utf-8", newline="")


def count(name: str) -> tuple[int, int]:
    with open(HERE / "larkfield" / f"{name}.csv", encoding="utf-8", newline="") as file:
        outcomes = [int(row["escalated"]) for row in csv.DictReader(file)]
    return len(outcomes), sum(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the course's data files next to this script.")
    parser.add_argument("--seed", type=int, help="draw a different sample of tickets")
    write_larkfield(parser.parse_args().seed)
    restore_titanic()
    counts = [number for name in PERIODS for number in count(name)]
    print("Ready: train {} rows ({} escalated), valid {} ({}), test {} ({})".format(*counts))


if __name__ == "__main__":
    main()
