package lower_test

// yaegi miscomputes this function and the next when it is given their source.
func swapped(a, b int) (x, y int) { x, y = a, b; return y, x }

func halved(n int) float64 { var m float64 = 5 / 2; return m * float64(n) }

func fibonacci(n int) uint8 {
	var a, b uint8 = 0, 1
	for range n {
		a, b = b, a+b
	}
	return a
}

func arithmetic(a, b int) (int, int, int) { return a << b, a / b, a % b }

func total(s []float64, n int) (sum float64) {
	for i := range n {
		sum += s[i]
	}
	return sum
}

func rescued(p *int) (n int) {
	defer func() {
		if recover() != nil {
			n--
		}
	}()
	n = 10
	return *p
}

type square struct{ side float64 }

func (s square) Area() float64 { return s.side * s.side }

func area(side float64) float64 {
	var s interface{ Area() float64 } = square{side}
	return s.Area()
}

func depth(n int) any {
	if n == 0 {
		return 0
	}
	return depth(n-1).(int) + 1
}
