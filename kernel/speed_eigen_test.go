package kernel

import (
	"fmt"
	"strconv"
	"testing"

	"metrolab/kernel/internal/peers"
)

// BenchmarkEigen times lab.Eigen in a cell beside SciPy, from the energy to the eigenfunctions. A new
// grid has to be ordered, as SciPy's always is. On the same grid the ordering is reused.
func BenchmarkEigen(b *testing.B) {
	l := newLanguage()
	valueOf(b, l, `well := metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + 2*(y-x/2)*(y-x/2) }, 0.2).On(-1.6, 1.6)`)
	for _, m := range []peers.Modes{{N: 128, K: 6}, {N: 256, K: 6}, {N: 128, K: 100}} {
		run := func(name, before string) {
			b.Run(m.String()+"/"+name, func(b *testing.B) {
				m.Compare(b, func() { valueOf(b, l, before) }, func() float64 {
					highest, err := strconv.ParseFloat(valueOf(b, l, fmt.Sprintf("lab.Eigen(lab.Grid(%d, well), %d).Values[%[2]d]", m.N, m.K)), 64)
					if err != nil {
						b.Fatal(err)
					}
					return highest
				})
			})
		}
		run("new", "for n := range 16 { lab.Gap(lab.Grid(2+n, well)) }") // these push the ordering out of the cache
		run("same", fmt.Sprintf("lab.Gap(lab.Grid(%d, well))", m.N))
	}
}
