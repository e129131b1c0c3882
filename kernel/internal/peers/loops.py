"""Time Numba on the loops that users write in cells.

    python loops.py

Each function here is the twin of the case of the same name in kernel/testdata/loops.txt. One thread,
compilation left out. Prints one JSON object: for each loop, the seconds and the value that it computed.
Needs numpy and numba.
"""

import json
import math
import time

import numba
import numpy as np


def noise(*shape):
    """Fixed numbers in [0, 1), the same in Go: the fractional part of k * k * 0.618..., modulo a prime."""
    k = np.arange(math.prod(shape), dtype=np.int64)
    return ((k * k % 100003) * 0.6180339887498949 % 1).reshape(shape)


@numba.njit
def regression(data, repeats):
    total = 0.0
    for r in range(repeats):
        a, b, s = 1e-6 * r, 0.5, 0.0
        for i in range(len(data)):
            d = data[i, 0] - a - b * data[i, 1] - 0.25 * data[i, 2]
            s += d * d
        total += s
    return total


@numba.njit
def logistic(data, repeats):
    total, beta = 0.0, np.zeros(10)
    for r in range(repeats):
        beta[r % 10] += 1e-3
        s = 0.0
        for i in range(len(data)):
            z = 0.0
            for j in range(10):
                z += beta[j] * data[i, j]
            s += data[i, 10] * z - math.log1p(math.exp(z))
        total += s
    return total


@numba.njit
def lennard_jones(unit, repeats):
    side, total = 6.9, 0.0
    pos = unit * side
    for r in range(repeats):
        i, e = r % len(pos), 0.0
        for j in range(len(pos)):
            if j == i:
                continue
            r2 = 0.0
            for k in range(3):
                d = pos[i, k] - pos[j, k]
                d -= side * np.rint(d / side)
                r2 += d * d
            if 0.8 < r2 < 9:
                s = 1 / (r2 * r2 * r2)
                e += 4 * s * (s - 1)
        total += e
    return total


@numba.njit
def potts(sweeps, rng):
    side, q, kT = 64, 3, 1.2
    s = np.zeros((side, side), np.int64)
    accepted = 0
    for _ in range(sweeps * side * side):
        i, j, new = int(rng.random() * side), int(rng.random() * side), int(rng.random() * q)
        dE = 0
        for n in (s[(i + 1) % side, j], s[(i + side - 1) % side, j], s[i, (j + 1) % side], s[i, (j + side - 1) % side]):
            if n == s[i, j]:
                dE += 1
            if n == new:
                dE -= 1
        if dE <= 0 or rng.random() < math.exp(-dE / kT):
            s[i, j] = new
            accepted += 1
    return accepted / (sweeps * side * side)


def best(run):
    """The best of three runs, so the first one's compilation does not count."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        value = run()
        times.append(time.perf_counter() - start)
    return {"seconds": min(times), "value": value}


def main():
    print(json.dumps({
        "regression": best(lambda: regression(noise(200, 3), 500_000)),
        "logistic": best(lambda: logistic(noise(1000, 11), 5000)),
        "lennard_jones": best(lambda: lennard_jones(noise(256, 3), 100_000)),
        "potts": best(lambda: potts(1000, np.random.default_rng(1))),
    }))


if __name__ == "__main__":
    main()
