package rewrite_test

// In these functions go/ssa and gc would read n at different times, or might be thought to.

func counter() (n *int, next func() int) {
	n = new(int)
	return n, func() int { *n++; return *n }
}

func inLiteral() []int {
	n, next := counter()
	return []int{*n, next(), *n, next()}
}

func inResults() (int, int) {
	n, next := counter()
	return *n, next()
}

func inMap() map[int]int {
	n, next := counter()
	return map[int]int{*n: next(), 10 + *n: next()}
}

func inLoopCondition() (rounds int) {
	n, next := counter()
	for *n+next() < 6 {
		rounds++
	}
	return rounds
}

func inLogic() []bool {
	n, next := counter()
	return []bool{*n == 0, *n > 0 && next() > 0, *n == 0 || next() > 0, next() > 0}
}

func inCase() string {
	n, next := counter()
	switch 2 {
	case *n + next():
		return "read after the call"
	}
	return "read before the call"
}

func inDeclaration() int {
	n, next := counter()
	var (
		a = *n + next()
		b = 10**n + next()
	)
	return 100*a + b
}

func overNilArray() (rounds int) {
	var p **[3]int
	for range **p {
		rounds++
	}
	return rounds
}
