package generator

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"
)

func TestTheStreamIsThatOfPCG(t *testing.T) {
	for _, seed := range [][2]uint64{{0, 0}, {1, 2}, {math.MaxUint64, math.MaxUint64}, {0x9e3779b97f4a7c15, 7}} {
		got, want := New(seed[0], seed[1]), rand.New(rand.NewPCG(seed[0], seed[1]))
		for i := range 10_000 {
			if g, w := got.Uint64(), want.Uint64(); g != w {
				t.Fatalf("draw %d of the seed %v is %d, want %d", i, seed, g, w)
			}
		}
	}
}

func TestAGeneratorTakesItsPlaceAgain(t *testing.T) {
	first, foreign := New(1, 2), rand.New(rand.NewPCG(1, 2))
	for Is(unsafe.Pointer(first)) {
		New(3, 4)
	}
	if first.Uint64(); !Is(unsafe.Pointer(first)) || Is(unsafe.Pointer(foreign)) || Is(nil) {
		t.Error("the table does not hold just the generator")
	}
}
