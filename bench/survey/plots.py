"""Draws the manual's plots from a survey: python -m bench.survey.plots out/survey.json docs/performance.png"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    rows = [row for row in json.loads(Path(sys.argv[1]).read_text()) if "particles" in row["figures"]]
    steps = [row for row in rows if row["work"].startswith("volatility")]
    updates = [row for row in rows if "median_error" in row["figures"]]
    figure = Figure((12, 3.6), layout="constrained")
    step, update, error = figure.subplots(1, 3)

    for name in "myriad", *steps[0]["peers"]:
        times = [(row["figures"]["particles"], ({"myriad": row["seconds"]} | row["peers"]).get(name)) for row in steps]
        step.loglog(*zip(*[(count, 1000 * seconds) for count, seconds in times if seconds]), "o-", label=name)
    step.set(title="A volatility step, from Python", ylabel="ms")

    counts = [row["figures"]["particles"] for row in updates]
    update.loglog(counts, [row["figures"]["update_ms"] for row in updates], "o-", label="myriad")
    update.set(title="A localizer update, on intel", ylabel="ms")
    for key, label in ("rmse", "RMSE"), ("median_error", "median"):
        error.semilogx(counts, [100 * row["figures"][key] for row in updates], "o-", label=label)
    error.set(title="The localizer's error, on intel", ylabel="cm", ylim=(0, None))

    for plot in figure.axes:
        plot.set_xlabel("particles")
        plot.grid(alpha=0.3)
        plot.legend()
    figure.savefig(sys.argv[2], dpi=90)


if __name__ == "__main__":
    main()
