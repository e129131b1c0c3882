package ising_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"metrolab/metro"
	"metrolab/metro/ising"
)

// Under the heat bath the magnetisation of a ring is an eigenfunction, with (1 - tanh 2K)/n (Glauber, 1963).
func TestHeatBathOnARing(t *testing.T) {
	const n = 7
	for _, T := range []float64{5, 1, 0.02, 0.002} {
		c, err := ising.IsingChain(t.Context(), ising.Ring(n).At(T), metro.Rule{Barker: true, Lazy: 0.25})
		if err != nil {
			t.Fatal(err)
		}
		want := math.Log(0.75*2/n) - 4/T - math.Log1p(math.Exp(-4/T))
		if got, err := metro.LogGap(t.Context(), c); err != nil || !(math.Abs(got-want) < 1e-10) {
			t.Errorf("at T = %v LogGap is %v, %v; want %v", T, got, err, want)
		}
	}
}

func TestStepsOfSeveralSpins(t *testing.T) {
	free := ising.Square(3).Coupling(0)
	c, err := ising.IsingChain(t.Context(), free, metro.Rule{Steps: [][]int{{0, 1}, {0, 4, 5}, {0, 1, 2, 3, 4, 5, 6, 7, 8}}})
	if err != nil {
		t.Fatal(err)
	}
	for flipped, want := range map[int]float64{
		0b000_000_011: 1.0 / 27, 0b101_000_000: 1.0 / 27, 0b000_001_100: 0, 0b000_001_001: 0, // a pair wraps within its row
		0b100_000_011: 1.0 / 27, 0b111_111_111: 1.0 / 3,
	} {
		if got := c.M(5, 5^flipped); !(math.Abs(got-want) < 1e-15) {
			t.Errorf("the spins %09b flip with probability %v, want %v", flipped, got, want)
		}
	}
	if spins := []int{1, -1, 1, -1, -1, -1, -1, -1, -1}; !slices.Equal(c.State(5), spins) || c.Index(spins) != 5 {
		t.Errorf("state 5 has the spins %v", c.State(5))
	}
	for _, step := range [][]int{{9}, {-1}, {2, 2}} {
		if _, err := ising.IsingChain(t.Context(), free, metro.Rule{Steps: [][]int{step}}); err == nil || !strings.Contains(err.Error(), "from 0 to 8") {
			t.Errorf("the step %v gives the error %v", step, err)
		}
	}
}
