"""When a page and its solutions are published, and which of an author's words ask for that."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from cutline.errors import Fault, Kind, Place, Severity

ALWAYS, NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
HOW_TO_WRITE_A_DATE = "Write a date as 2030-03-15, or with a time and an offset as 2030-03-15T09:00:00+01:00."
_DATE = r"(\d{4})-(\d\d?)-(\d\d?)(?:(?:T| +)(\d\d?)(:[\d:.]+) *(?:Z|UTC|(?:UTC)?([-+])(\d\d?):?(\d\d)?)?)?"
# The words that settings for holding something back are made of.
_SOLUTIONS = {"solutions", "answers"}
_HIDING = {"draft", "hide", "hidden", "private", "unpublished", "exclude", "remove", "strip", "hold", "no", "without"}
_PUBLISHING = {"release", "publish", "published", "publishdate", "public", "visible", "available"}
_NEUTRAL = {"show", "include", "display", "reveal", "print", "enable", "with", "is", "page", "key"}


class Schedule(NamedTuple):
    """The moments from which they are published."""

    page: datetime = ALWAYS
    solutions: datetime | None = None  # None where the course's setting decides
    expects_solutions: bool = False  # the page itself has that setting
    is_in_a_condition: bool = False  # so Quarto's conditions hold back its solutions
    obstacle: Fault | None = None  # why they can't be held back
    doubts: tuple[Fault, ...] = ()  # of settings that may have been meant to hold them back

    @property
    def is_draft(self) -> bool:
        return self.page == NEVER


class Held(NamedTuple):
    """Until when each is held back, or None if it is out."""

    page: datetime | None = None
    solutions: datetime | None = None
    notes: datetime | None = None  # a speaker's never come out


def held_at(now: datetime, schedule: Schedule, solutions_of_course: datetime) -> Held:
    solutions = schedule.solutions or solutions_of_course
    return Held(schedule.page if now < schedule.page else None, solutions if now < solutions else None)


def moment_of(setting: object) -> datetime | None:
    """From when `true`, `false` or a date publishes something, or None for anything else. A bare time is in UTC."""
    text = str(setting).strip().upper()
    if text in ("TRUE", "YES", "ON", "FALSE", "NO", "OFF"):
        return ALWAYS if text in ("TRUE", "YES", "ON") else NEVER
    if not (match := re.fullmatch(_DATE, text)):
        return None
    year, month, day, hour, minutes, sign, hours_ahead, minutes_ahead = match.groups("")
    offset = f"{sign or '+'}{hours_ahead:0>2}:{minutes_ahead:0>2}"
    try:
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{minutes}{offset}")
    except ValueError:
        return None


def names_a_solution(names: Iterable[str]) -> bool:
    """Whether a block's classes or a cell's tags say that it is one, even with a slip or as in `exercise-solution`."""
    for name in map(str.lower, names):
        if name.startswith("a") and _nearest(name.removesuffix("-key"), {"answer", "answers"}, 0.83):
            return True
        words = name.replace("_", "-").split("-")
        is_named = name in ("sol", "soln") or any(_nearest(word, {"solution", "solutions"}, 0.85) for word in words)
        if is_named and {"your", "student", "no"}.isdisjoint(words):
            return True
    return False


def holds_back_in_vain(name: str, value: object, beside: Mapping[str, object], at: Place) -> Fault | None:
    """The error for an unknown setting that seems meant to hold something back. `beside` has the settings around it."""
    moment = moment_of(value)
    if moment is None:
        return None
    words = _words_of(name)
    is_to_come = datetime.now(UTC) < moment < NEVER
    if not is_to_come and ("" in words or moment != (ALWAYS if words & _HIDING else NEVER)):
        return None
    if words & _SOLUTIONS:
        is_also_said = name != "solutions" and "solutions" in beside
        remedy = 'Write "solutions", with false or a date, in front matter or in cutline.toml.'
    elif words & (_HIDING | _PUBLISHING):
        is_held = "release" in beside or moment_of(beside.get("draft")) == ALWAYS
        is_also_said = is_held and name not in ("draft", "release")
        remedy = "Write draft: true, or release: and a date, in the page's front matter."
    else:
        return None
    if is_also_said:
        return None
    return Fault(f'"{name}" holds nothing back here.', f"{remedy} If it is for something else, rename it.", at)


def as_doubt(fault: Fault, name: str) -> Fault:
    """In a book the name may be for a condition on any page, so `pipeline.public` has the last word."""
    return fault._replace(severity=Severity.WARNING, kind=Kind.CONDITION, subject=str(name))


def is_doubt(fault: Fault) -> bool:
    return fault.kind is Kind.CONDITION and bool(fault.subject)


def doubts_of_solutions(faults: list[Fault]) -> tuple[list[Fault], tuple[Fault, ...]]:
    """The other faults, and then the doubts that matter only on a page that has solutions."""
    doubts = tuple(fault for fault in faults if is_doubt(fault) and _words_of(fault.subject) & _SOLUTIONS)
    return [fault for fault in faults if fault not in doubts], doubts


def _words_of(name: str) -> set[str]:
    """Those of a setting's name, with "" for any that is not about holding back."""
    known = _SOLUTIONS | _HIDING | _PUBLISHING | _NEUTRAL
    return {_nearest(word.lower(), known, 0.8) for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}


def _nearest(word: str, choices: set[str], likeness: float) -> str:
    """The choice that the word is, or is a slip for. Most words start otherwise, and so need no difflib."""
    if word in choices:
        return word
    alike = [choice for choice in choices if choice[0] == word[:1] and set(choice[:3]) & set(word[1:3])]
    if not alike:
        return ""
    from difflib import get_close_matches

    return "".join(get_close_matches(word, alike, 1, likeness))
