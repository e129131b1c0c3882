"""Time SciPy and matplotlib on the frames of a slider: one of six eigenfunctions on N by N cells, beside a level diagram.

    python frame.py N WIDTH HEIGHT

The figure is made once, and each frame changes only its data and titles, and becomes a PNG of so many
pixels at the fastest compression. Prints the least times of modes.py and of drawing, as a JSON object.
"""

import io
import json
import sys
import timeit

import numpy as np
from matplotlib.figure import Figure

from modes import modes

DPI = 192
FRAMES = 10


def main():
    n, width, height = map(int, sys.argv[1:])
    x, y = np.meshgrid(*[np.linspace(-1.6, 1.6, n)] * 2)
    values = np.geomspace(0.1, 1, 17)
    figure = Figure(figsize=(width / DPI, height / DPI), dpi=DPI)
    left, right = figure.subplots(1, 2, width_ratios=(4, 3))
    image = left.imshow(x, cmap="RdBu_r", origin="lower", extent=(-1.6, 1.6) * 2, vmin=-1, vmax=1, interpolation="nearest")
    figure.colorbar(image)
    for j in range(1, 7):
        right.plot(values, j / values)
    rule, (dot,) = right.axvline(values[0]), right.plot(values[:1], 1 / values[:1], "o")

    def draw(a):
        image.set_data(np.tanh((x + y / 4) / a))
        rule.set_xdata([a, a])
        dot.set_data([a], [1 / a])
        left.set_title(f"λ = {1 / a:.4g}")
        right.set_title(f"mode 1 at kT = {a:.4g}")
        figure.savefig(io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})

    stops = iter(np.geomspace(0.1, 1, FRAMES))
    drawing = min(timeit.repeat(lambda: draw(next(stops)), number=1, repeat=FRAMES))
    solving = min(timeit.repeat(lambda: modes(n, 6), number=1, repeat=3))
    print(json.dumps({"solving": solving, "drawing": drawing}))


if __name__ == "__main__":
    main()
