"""A figure of this course's own. Every page can call the functions that this folder defines."""

import pandas as pd

from cutline import Canvas, Chart, Colour, Table, listing, pct


def return_rates(orders: pd.DataFrame) -> Chart:
    bands = (orders["risk"] * 5).astype(int).clip(upper=4)
    rates = orders.groupby(bands)["returned"].mean()
    names = [f"{band / 5:g} to {(band + 1) / 5:g}" for band in rates.index]
    starts = rates.index / 5

    canvas = Canvas(height=280)
    plot = canvas.plot(x=(0, 1), y=(0, 1))
    plot.y_axis("Share returned")
    plot.x_axis("Risk")
    plot.rectangles(starts + 0.01, starts + 0.19, 0, rates, Colour.BLUE, fill=Colour.BLUE)
    for start, rate in zip(starts, rates, strict=True):
        plot.text(start + 0.1, rate + 0.02, pct(rate), valign="bottom", halo=True)

    bars = listing(f"{pct(rate)} at risk {name}" for name, rate in zip(names, rates, strict=True))
    return Chart(
        canvas,
        name="Returns by risk",
        description=f"A bar chart of the share of orders returned: {bars}.",
        table=Table(["Risk", "Share returned"], zip(names, map(pct, rates), strict=True)),
    )
