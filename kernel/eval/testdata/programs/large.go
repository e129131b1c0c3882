package main

import "fmt"

// Values of more than 64 words are held by reference, and must still behave as copies.
type Plain struct {
	N int
	V [100]float64
}

type Named struct {
	Name string
	V    [100]int16
}

func changed(p Plain) Plain { p.V[3]++; return p }

func main() {
	plain, named := make([]Plain, 4), make([]Named, 4)
	var previous Plain
	for i := range plain {
		plain[i].N, plain[i].V[3], named[i].Name, named[i].V[7] = i, float64(i), fmt.Sprint("n", i), int16(i)
	}
	for i, p := range plain {
		plain[(i+1)%4].V[3] += 10
		p.V[3] *= 2
		fmt.Println(p.N, p.V[3], plain[i].V[3], previous.V[3], changed(p).V[3], p == plain[i])
		previous = p
	}
	for i := range 3 {
		plain[i], plain[i+1] = plain[i+1], plain[i]
		named[i], named[i+1] = named[i+1], named[i]
		plain[i] = plain[min(i, 2)]
		kept, local := named[i], [70]int{}
		named[i].Name, named[i].V[7] = "", -1
		copy(local[i:], []int{1, 2, 3})
		for k, x := range local {
			local[(k+1)%70] = x + 1
		}
		fmt.Println(plain[i].N, kept.Name, kept.V[7], local[:6])
	}
}
