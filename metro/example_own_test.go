package metro_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"metrolab/metro"
)

// Three cards are shuffled by swapping two neighbours.
func ExampleChainOf() {
	c, err := metro.ChainOf(context.Background(), metro.Space{
		Start: []int{1, 2, 3},
		Moves: func(deck []int) (moves [][]int) {
			for i := range len(deck) - 1 {
				next := slices.Clone(deck)
				next[i], next[i+1] = next[i+1], next[i]
				moves = append(moves, next)
			}
			return moves
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c)
	fmt.Println(c.State(1), c.Index([]int{3, 2, 1}))
	// Output:
	// reversible chain on 6 states with 6 edges
	// [2 1 3] 5
}

func ExampleRule() {
	ramp := metro.Density(func(x float64) float64 { return x }).On(0, 2)
	for _, rule := range []metro.Rule{{}, {Barker: true}, {Lazy: 0.5}} {
		c, err := metro.Grid(context.Background(), 2, ramp, rule)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.3f %.3f\n", c.M(0, 1), c.M(1, 0))
	}
	// Output:
	// 0.500 0.167
	// 0.375 0.125
	// 0.250 0.083
}

func ExampleFromRows() {
	c, err := metro.FromRows(context.Background(), [][]float64{{0.9, 0.1}, {0.3, 0.7}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", c.Pi())
	// Output: [0.75 0.25]
}

func ExampleFromRates() {
	ctx := context.Background()
	c, err := metro.FromRates(ctx, []metro.Jump{{From: 0, To: 1, Rate: 20}, {From: 1, To: 0, Rate: 5}})
	if err != nil {
		log.Fatal(err)
	}
	gap, err := metro.Gap(ctx, c)
	fmt.Printf("%.1f %v\n", gap, err)
	// Output: 25.0 <nil>
}

func ExampleFromEdges() {
	star, err := metro.FromEdges(context.Background(), metro.Graph{Edges: [][2]int{{0, 1}, {0, 2}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", star.Pi())
	// Output: [0.50 0.25 0.25]
}

func ExampleReadChain() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "chain")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	c, _ := metro.FromRows(ctx, [][]float64{{0.9, 0.1}, {0.3, 0.7}})
	path := filepath.Join(dir, "pair.mtx")
	fmt.Println(c.SaveMatrixMarket(path))
	read, err := metro.ReadChain(ctx, path)
	fmt.Printf("%.2f %v\n", read.Pi(), err)
	// Output:
	// <nil>
	// [0.75 0.25] <nil>
}

func ExampleLabelled() {
	ctx := context.Background()
	c, _ := metro.FromRows(ctx, [][]float64{{0.9, 0.1}, {0.3, 0.7}})
	spin, err := metro.Labelled(ctx, c, func(i int) []int { return []int{2*i - 1} })
	fmt.Println(spin.State(0), spin.Index([]int{1}), err)
	// Output: [-1] 1 <nil>
}

func ExampleObserve() {
	ctx := context.Background()
	c, _ := metro.Grid(ctx, 2, metro.Density(func(_, _ float64) float64 { return 1 }).On(0, 4))
	fmt.Println(metro.Observe(ctx, c, func(x, y float64) float64 { return x * y }))
	fmt.Println(metro.Observe(ctx, c, func(cell []int) float64 { return float64(cell[0] + cell[1]) }))
	// Output:
	// [1 3 3 9] <nil>
	// [0 1 1 2] <nil>
}
