package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

type (
	Ints []int
	Item struct{ key, order int }
	List struct{ next *List }
)

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

// edit shows what a function does to a slice and to the array behind it.
func edit(s Ints, f func(Ints) Ints) {
	array := append(make(Ints, 0, len(s)+2), s...)
	result := f(array)
	fmt.Println(result, array[:cap(array)], cap(result) == cap(array))
}

func main() {
	rng := rand.New(rand.NewPCG(1, 2))
	odd := func(x int) bool { return x%2 == 1 }
	for n := range 14 {
		s, t := make(Ints, n%7), make(Ints, n/3)
		for i := range s {
			s[i] = rng.IntN(4)
		}
		copy(t, s)
		i := rng.IntN(len(s) + 1)
		j := i + rng.IntN(len(s)-i+1)
		edit(s, func(s Ints) Ints { return slices.Insert(s, i, t...) })
		edit(s, func(s Ints) Ints { return slices.Insert(s, i, s[:j]...) })
		edit(s, func(s Ints) Ints { return slices.Replace(s, i, j, t...) })
		edit(s, func(s Ints) Ints { return slices.Delete(s, i, j) })
		edit(s, func(s Ints) Ints { return slices.DeleteFunc(s, odd) })
		edit(s, slices.Compact)
		edit(s, func(s Ints) Ints { return slices.CompactFunc(s, func(a, b int) bool { return a == b+1 }) })
		edit(s, func(s Ints) Ints { slices.Reverse(s); return slices.Clip(s) })
		edit(s, func(s Ints) Ints { return slices.Grow(s, i) })
		sorted := slices.Sorted(slices.Values(s))
		fmt.Println(slices.BinarySearch(sorted, 2))
		fmt.Println(slices.Compare(s, t), slices.Equal(s, t), slices.Index(s, 2), slices.IndexFunc(s, odd), slices.Contains(s, 3), slices.ContainsFunc(s, odd),
			slices.IsSorted(s), slices.Concat(s, t), slices.Concat(s, t) == nil, slices.Repeat(s, i), slices.Collect(slices.Chunk(s, 2)), slices.Clone(s) == nil,
			maps.Collect(slices.Backward(s)), maps.Collect(slices.All(t)), slices.AppendSeq(t, slices.Values(s)))
		try(func() { fmt.Println(slices.Min(s), slices.Max(s)) })
	}
	items := make([]Item, 60)
	for i := range items {
		items[i] = Item{rng.IntN(5), i}
	}
	byKey := func(a, b Item) int { return cmp.Compare(a.key, b.key) }
	fmt.Println(slices.SortedFunc(slices.Values(items), byKey), slices.SortedStableFunc(slices.Values(items), byKey), slices.MinFunc(items, byKey), slices.MaxFunc(items, byKey))
	floats := []float32{2, float32(math.NaN()), -1}
	fmt.Println(slices.Max(floats), slices.Sorted(slices.Values(floats)), cmp.Less(floats[1], floats[0]), cmp.Compare(floats[1], floats[1]), cmp.Or(0, 3, 4), cmp.Or[string]())
	try(func() { slices.Insert(Ints{1}, 3, 1) })
	try(func() { slices.Delete(Ints{1}, 0, 2) })
	try(func() { slices.Chunk(Ints{1}, 0) })

	m := map[string]int{"a": 1, "b": 2, "c": 3}
	clone := maps.Clone(m)
	maps.DeleteFunc(clone, func(_ string, v int) bool { return odd(v) })
	fmt.Println(clone, maps.Equal(m, clone), maps.Clone(map[int]int(nil)) == nil, slices.Sorted(maps.Values(m)), slices.Sorted(maps.Keys(m)))
	maps.Copy(clone, m)
	fmt.Println(maps.Equal(m, clone), maps.EqualFunc(m, clone, func(a, b int) bool { return a < b }))

	next, stop := iter.Pull2(func(yield func(int, string) bool) {
		defer fmt.Println("cleaned up")
		for i := 0; yield(i, "x"); i++ {
		}
	})
	fmt.Println(next())
	stop()
	fmt.Println(next())
	pull, _ := iter.Pull(func(yield func(int) bool) { panic("inside") })
	try(func() { pull() })

	once := sync.OnceValue(func() Item { fmt.Println("once"); return Item{1, 2} })
	var p atomic.Pointer[Item]
	fmt.Println(once(), once(), p.Load(), p.CompareAndSwap(nil, &items[0]), p.Swap(nil), rand.N(time.Duration(1)))
	fmt.Println(errors.AsType[*fs.PathError](fmt.Errorf("%w", &fs.PathError{Op: "op", Err: fs.ErrExist})))
	fmt.Println(reflect.TypeFor[[]int](), reflect.DeepEqual(&List{&List{}}, &List{&List{}}), reflect.DeepEqual(Ints{1}, []int{1}))
}
