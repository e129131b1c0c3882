package ops_test

// These functions have no branch and no arithmetic, so each instruction has a step.

type node struct {
	value int
	next  *node
	rest  []node
}

func element(s []int, i int) int            { return s[i] }
func wideElement(s []int, i uint64) int     { return s[i] }
func character(s string, i int) byte        { return s[i] }
func cut(s []int, i, j int) []int           { return s[i:j] }
func cutThree(s []int, i, j, k int) int     { return cap(s[i:j:k]) }
func cutText(s string, i, j int) string     { return s[i:j] }
func makeSlice(n, c int) ([]int, int)       { s := make([]int, n, c); return s, cap(s) }
func makeFixed(n int) []int                 { return make([]int, n, 3) }
func toPair(s []int) [2]int                 { return *(*[2]int)(s) }
func load(p *int) int                       { return *p }
func narrow(n int64) float32                { return float32(n) }
func runes(s string) ([]rune, []byte)       { return []rune(s), []byte(s) }
func asInt(x any) int                       { return x.(int) }
func maybeInt(x any) (int, bool)            { n, ok := x.(int); return n, ok }
func same(x, y any) bool                    { return x == y }
func least(x, y float64) (float64, float64) { return min(x, y), max(x, y) }
func joined(s []byte, t string) []byte      { return append(s[:len(s):len(s)], t...) }
func raise(x any)                           { panic(x) }

func linked(a, b int) (int, int) {
	n := &node{value: a, next: &node{value: b}}
	n.rest = append(n.rest, *n.next, *n)
	return n.next.value, n.rest[1].next.value
}

func table(key any) (int, bool, int) {
	m := map[any]int{1: 10, "two": 20}
	delete(m, 1)
	n, ok := m[key]
	return n, ok, len(m)
}

func store(m map[int]int, key int) { m[key] = 1 }

func throughChannel(size, x int) (int, bool) {
	c := make(chan int, size)
	c <- x
	close(c)
	first := <-c
	_, open := <-c
	return first, open
}

func captured(x int) int {
	get := func() int { return x }
	x = 7
	return get()
}
