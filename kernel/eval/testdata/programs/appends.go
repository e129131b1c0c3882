package main

import "fmt"

// grown returns the capacities that a slice goes through, and its last elements. The
// slices are kept in a variable, so that gc gives none of them a buffer on the stack.
var kept any

func grown[E any](x E) (capacities []int, last []E) {
	var s []E
	for n := range 60 {
		switch n % 4 {
		case 0:
			s = append(s, x)
		case 1:
			s = append(s, x, x, x)
		case 2:
			s = append(s, s[:n/2]...)
		default:
			s = append(s[:len(s)-1], s[len(s):]...)
		}
		kept, capacities = s, append(capacities, cap(s))
	}
	return capacities, s[len(s)-2:]
}

func main() {
	fmt.Println(grown(byte(1)))
	fmt.Println(grown([3]byte{1, 2, 3}))
	fmt.Println(grown([4]byte{1, 2, 3, 4}))
	fmt.Println(grown(float32(2)))
	fmt.Println(grown(3.5))
	fmt.Println(grown(1 + 2i))
	fmt.Println(grown([3]int{1, 2, 3}))
	fmt.Println(grown([70]int8{1}))
	fmt.Println(grown("a"))
	fmt.Println(grown([]int{1}))
	fmt.Println(grown(struct{}{}))

	var none []int
	text, overlapping := []byte("ab"), []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	for _, s := range []string{"", "c", "a longer piece of text"} {
		text = append(append(text, s...), "-+"...)
		fmt.Println(append(none, none...) == nil, append([]int{}, none...) == nil, append(overlapping[:1], overlapping[:len(s)/2]...))
	}
	fmt.Println(string(text), overlapping)
}
