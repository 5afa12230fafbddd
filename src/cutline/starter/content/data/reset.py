"""Writes orders.csv, a made-up sample. `cutline reset` runs this, and passes on any --seed."""

import argparse
import random
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
draw = random.Random(parser.parse_args().seed).random

risks = [round(draw() * draw() ** 0.5, 2) for _ in range(400)]
rows = [(number, risk, int(draw() < risk * 0.7)) for number, risk in enumerate(risks, 1)]
lines = ["order,risk,returned", *(",".join(map(str, row)) for row in rows)]
Path(__file__).with_name("orders.csv").write_text("\n".join(lines) + "\n", newline="\n")
print(f"Ready: {len(rows)} orders ({sum(returned for *_, returned in rows)} returned)")
