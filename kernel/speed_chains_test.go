//go:build unix

package kernel

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"metrolab/kernel/internal/peers"
)

const ownChains = `import "slices"
decks := metro.Space{
	Start: []int{0, 1, 2, 3, 4, 5, 6, 7},
	Moves: func(deck []int) (moves [][]int) {
		for i := range deck {
			for j := range i {
				next := slices.Clone(deck)
				next[i], next[j] = next[j], next[i]
				moves = append(moves, next)
			}
		}
		return moves
	},
	LogWeight: func(deck []int) (sum float64) {
		for i, card := range deck {
			sum -= 0.3 * math.Abs(float64(card-i))
		}
		return sum
	},
}
wells := metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + y*y }, 1).On(-2, 2)
c := lab.Grid(512, wells, metro.Rule{Barker: true})
var jumps []metro.Jump
for x := range c.Len() {
	for y, l := range c.LogMoves(x) {
		jumps = append(jumps, metro.Jump{From: x, To: y, Rate: math.Exp(l)})
	}
}
var graph metro.Graph
for k := range 1_000_000 {
	graph.Edges = append(graph.Edges, [2]int{k % 200_000, k * k % 199_999})
	graph.Weights = append(graph.Weights, float64(1+k%7))
}
c.SaveMatrixMarket(path)`

// BenchmarkOwnChains times each way of making a chain in a cell beside SciPy, from the input to M and π.
// Each side reports its least processor time.
func BenchmarkOwnChains(b *testing.B) {
	l, path := newLanguage(), filepath.Join(b.TempDir(), "wells.mtx")
	valueOf(b, l, fmt.Sprintf("path := %q", path))
	valueOf(b, l, ownChains)
	used := func() float64 {
		var u syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
			b.Fatal(err)
		}
		return float64(u.Utime.Nano()+u.Stime.Nano()) / 1e9
	}
	for _, work := range [][2]string{
		{"space", "made := lab.ChainOf(decks)"},
		{"barker", "made := lab.Grid(512, wells, metro.Rule{Barker: true})"},
		{"edges", "made := lab.FromEdges(graph)"},
		{"rates", "made := lab.FromRates(jumps)"},
		{"read", "made := lab.ReadChain(path)"},
		{"parse", "made := lab.ReadChain(path)"}, // for which the peer is given π
		{"save", "c.SaveMatrixMarket(path)\nmade := c"},
	} {
		b.Run(work[0], func(b *testing.B) {
			seconds := math.Inf(1)
			for b.Loop() {
				start := used()
				valueOf(b, l, work[1])
				seconds = min(seconds, used()-start)
			}
			peer, err := peers.BuildChain(b.Context(), work[0], path)
			if err != nil {
				b.Skip(err)
			}
			if moving, err := strconv.ParseFloat(valueOf(b, l, "made.MoveProbability()"), 64); err != nil || !(math.Abs(moving/peer.Moving-1) < 1e-9) {
				b.Fatalf("the chain moves with probability %v, %v, but SciPy's with %v", moving, err, peer.Moving)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(seconds, "metro-s")
			b.ReportMetric(peer.Seconds, "scipy-s")
			b.ReportMetric(seconds/peer.Seconds, "ratio")
		})
	}
}
