"""Time the Python ways of finding a rate of escape, a capacity and metastable sets.

    python metastable.py TASK N KT

TASK is escape, reactive or sets. The chain has three wells on N x N cells. Each time runs from the energy to the
result, and is the least processor time of up to three runs. Prints one JSON object, with an entry for each method
that is installed. Needs numpy and scipy, and uses scikit-sparse and deeptime if they are there.
"""

import json
import os
import sys
import time
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as sla


class Chain:
    """The Metropolis chain, with the rates of its moves and its stationary law."""

    def __init__(self, n, kt):
        centres = 4 * (np.arange(n) + 0.5) / n
        self.x, self.y = x, y = [a.ravel() for a in np.meshgrid(centres - 2, centres - 1.4, indexing="ij")]

        def bump(a, b):
            return np.exp(-((x - a) ** 2) - (y - b) ** 2)

        walls = 0.2 * x**4 + 0.2 * (y - 1 / 3) ** 4
        energy = (3 * bump(0, 1 / 3) - 3 * bump(0, 5 / 3) - 5 * bump(1, 0) - 5 * bump(-1, 0) + walls) / kt
        index = np.arange(n * n, dtype=np.int32).reshape(n, n)
        lo, hi = (np.concatenate([np.delete(index, end, axis).ravel() for axis in (0, 1)]) for end in (-1, 0))
        self.i, self.j = np.concatenate([lo, hi]), np.concatenate([hi, lo])
        self.rate = np.exp(np.minimum(0, energy[self.i] - energy[self.j])) / 4
        self.coupling = np.exp(-np.abs(energy[self.i] - energy[self.j]) / 2) / 4
        self.leave = np.bincount(self.i, self.rate)
        self.pi = np.exp(energy.min() - energy)
        self.pi /= self.pi.sum()

    def matrix(self, off, diagonal):
        return (sp.coo_array((off, (self.i, self.j))) + sp.diags_array(diagonal)).tocsr()

    def ends(self):
        return np.hypot(self.x + 1, self.y) < 0.3, np.hypot(self.x - 1, self.y) < 0.3


def superlu(a):
    return sla.splu(a.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def cholmod(a):
    return import_module("sksparse.cholmod").cho_factor(a.tocsc()).solve


def escape(c, factor):
    inside = c.x < 0.5
    a = c.matrix(-c.coupling, c.leave)[inside][:, inside]
    inverse = sla.LinearOperator(a.shape, factor(a), dtype=float)
    return sla.eigsh(a, 1, sigma=0, OPinv=inverse, ncv=6, tol=1e-10)[0][0]


def reactive(c, factor):
    source, target = c.ends()
    free, root = ~(source | target), np.sqrt(c.pi)
    rows = c.matrix(-c.coupling, c.leave)[free]
    q = target.astype(float)
    q[free] = factor(rows[:, free])(-(rows @ (q * root))) / root[free]
    flux = c.pi[c.i] * c.rate * np.maximum(q[c.j] - q[c.i], 0)
    return flux[source[c.i]].sum()


def deeptime_reactive(c):
    if c.pi.size > 10_000:
        raise MemoryError("it makes a dense matrix of the states")
    source, target = map(np.flatnonzero, c.ends())
    m = sp.csr_matrix(c.matrix(c.rate, 1 - c.leave))
    return import_module("deeptime.markov").reactive_flux(m, source, target, stationary_distribution=c.pi).total_flux


def deeptime_sets(c):
    chi = import_module("deeptime.markov").pcca(c.matrix(c.rate, 1 - c.leave).toarray(), 3, c.pi).memberships
    return (c.pi @ chi**2 / (c.pi @ chi)).sum()


METHODS = {
    "escape": [
        ("superlu", "scipy", lambda c: escape(c, superlu)),
        ("cholmod", "sksparse", lambda c: escape(c, cholmod)),
    ],
    "reactive": [
        ("superlu", "scipy", lambda c: reactive(c, superlu)),
        ("cholmod", "sksparse", lambda c: reactive(c, cholmod)),
        ("deeptime", "deeptime", deeptime_reactive),
    ],
    "sets": [("deeptime", "deeptime", deeptime_sets)],
}


def measure(method, n, kt):
    times = []
    while len(times) < 3 and sum(times) < 1:
        start = time.process_time()
        try:
            value = method(Chain(n, kt))
        except Exception as error:  # on a cold chain, each method fails in a way of its own
            return {"failure": f"{type(error).__name__}: {error}"[:200]}
        times.append(time.process_time() - start)
    return {"seconds": min(times), "value": float(value)}


def main():
    results, report = {}, os.dup(1)
    os.dup2(2, 1)  # CHOLMOD prints its warnings
    for name, package, method in METHODS[sys.argv[1]]:
        if find_spec(package):
            import_module(package)
            results[name] = measure(method, int(sys.argv[2]), float(sys.argv[3]))
    os.write(report, json.dumps(results).encode())


if __name__ == "__main__":
    main()
