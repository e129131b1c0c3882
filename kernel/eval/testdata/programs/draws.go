// Machine code draws from rand.New(rand.NewPCG(a, b)) in line. Go's own PCG gives the answers here.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
)

func mix(h, x uint64) uint64 { return (h ^ x) * 0x100000001b3 }

// all uses each draw that is done in line, between some that are not.
func all(r *rand.Rand, n uint64) (h uint64) {
	for range 200 {
		h = mix(h, r.Uint64())
		h = mix(h, math.Float64bits(r.Float64()))
		h = mix(h, r.Uint64N(n))
		h = mix(h, uint64(r.UintN(uint(n))))
		h = mix(h, math.Float64bits(r.NormFloat64()))
		if n <= math.MaxInt64 {
			h = mix(h, uint64(r.IntN(int(n))))
			h = mix(h, uint64(r.Int64N(int64(n))))
		}
		if n <= math.MaxUint32 {
			h = mix(h, uint64(r.Uint32N(uint32(n))))
		}
		if n <= math.MaxInt32 {
			h = mix(h, uint64(r.Int32N(int32(n))))
		}
		h = mix(h, uint64(r.Uint32()))
	}
	return h
}

func constants(r *rand.Rand) (h uint64) {
	table := [6]uint64{1, 2, 3, 5, 8, 13}
	for range 500 {
		h = mix(h, table[r.IntN(6)]+uint64(r.IntN(1)+r.IntN(2)+r.IntN(64))+r.Uint64N(3<<61)+r.Uint64N(1<<63)+uint64(r.Uint32N(math.MaxUint32)))
	}
	return h
}

// failing reaches n = 0 and goes on below it. A draw that panics takes no number.
func failing(r *rand.Rand, draw int, first int) (h uint64) {
	defer func() { fmt.Println(h, recover(), r.Uint64()) }()
	for n := first; ; n -= 2 {
		switch draw {
		case 0:
			h += uint64(r.IntN(n))
		case 1:
			h += uint64(r.Int32N(int32(n)))
		case 2:
			h += uint64(r.Int64N(int64(n)))
		case 3:
			h += r.Uint64N(uint64(max(n, 0)))
		default:
			h += uint64(r.Uint32N(uint32(max(n, 0))))
		}
	}
}

func assigned(r, other *rand.Rand) (h uint64) {
	saved := *r
	for i := range 90 {
		h = mix(mix(h, r.Uint64()), other.Uint64())
		switch i % 30 {
		case 10:
			*r = *other
		case 20:
			h = mix(h, saved.Uint64())
		case 25:
			*r = saved
		}
	}
	return h
}

func pair(a, b *rand.Rand) (h uint64) {
	for range 100 {
		h = mix(mix(h, a.Uint64()), uint64(b.IntN(10)))
	}
	return h
}

func sharedSource() (h uint64) {
	pcg := rand.NewPCG(5, 6)
	a, b := rand.New(pcg), rand.New(pcg)
	for i := range 100 {
		if h = mix(mix(mix(h, a.Uint64()), b.Uint64()), pcg.Uint64()); i == 50 {
			pcg.Seed(7, 8)
		}
	}
	return h
}

func oneSourceForMany() (h uint64) {
	pcg := rand.NewPCG(5, 6)
	for range 50 {
		h = mix(h, rand.New(pcg).Uint64())
	}
	return h
}

// many has more generators than machine code can know at once.
func many() (h uint64) {
	var list []*rand.Rand
	for i := range uint64(3000) {
		list = append(list, rand.New(rand.NewPCG(i, ^i)))
	}
	for range 2 {
		for _, r := range list {
			h = mix(mix(h, r.Uint64()), r.Uint64N(7))
		}
	}
	return h
}

type counter struct{ n uint64 }

func (c *counter) Uint64() uint64 { c.n += 0x9e3779b97f4a7c15; return c.n }

func main() {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []uint64{1, 2, 3, 10, 64, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 32, 3 << 61, 1<<62 + 1, 1<<63 - 1, 1 << 63, 1<<63 + 1, 1<<64 - 1} {
		fmt.Println(n, all(r, n))
	}
	fmt.Println(constants(r), all(rand.New(rand.NewPCG(math.MaxUint64, math.MaxUint64)), 5))
	for draw := range 10 {
		failing(r, draw/2, 40+draw%2)
	}
	fmt.Println(assigned(r, rand.New(rand.NewPCG(3, 4))), assigned(r, rand.New(new(counter))))
	fmt.Println(pair(r, r), pair(r, rand.New(r)), pair(rand.New(rand.NewChaCha8([32]byte{1})), r), all(rand.New(new(counter)), 9))
	fmt.Println(sharedSource(), oneSourceForMany(), many(), pair(r, r))
	fmt.Println(reflect.DeepEqual(rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewPCG(1, 2))), reflect.DeepEqual(r, rand.New(rand.NewPCG(1, 2))))
	for _, bad := range []*rand.Rand{nil, new(rand.Rand)} {
		func() {
			defer func() { fmt.Println(recover()) }()
			pair(r, bad)
		}()
	}
	fmt.Println(r.Uint64())
}
