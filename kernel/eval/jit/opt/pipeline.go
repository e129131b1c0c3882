package opt

import "metrolab/kernel/eval/jit/lir"

// Options describe where the code will run.
type Options struct {
	// Shared is set if another goroutine may assign variables while the code runs, and
	// expect it to notice. No load then leaves its loop.
	Shared bool
	// Vectors is set if the back end has the vector types.
	Vectors bool
	// Poll is the Go function that loops call now and then with the frame. It must not be a leaf.
	Poll *lir.Value
}

// maxRounds bounds the passes that feed each other: unrolling makes indices constant, which lets
// an array move to registers, which may make the length of another loop constant.
const maxRounds = 6

// Tidy does what helps an inliner see through a function.
func Tidy(f *lir.Func) {
	Simplify(f)
	for range maxRounds {
		if !promoteObjects(f) && !threadBranches(f) {
			return
		}
		Simplify(f)
	}
}

// Finish optimises a tidy function, and lowers it. It then has no Math and no New, and its
// addresses have the scales of the machine.
func Finish(f *lir.Func, o Options) {
	for round := 0; round < maxRounds && unroll(f); round++ {
		Tidy(f)
	}
	for round := 0; round < maxRounds && !o.Shared && carryLoads(f); round++ {
		Simplify(f)
	}
	hoist(f)
	if o.Vectors {
		vectorise(f)
	}
	memoise(f)
	expandFormulas(f)
	simplify(f, true)
	for convertBranches(f) {
		Simplify(f)
	}
	lowerMemory(f)
	Simplify(f)
	hoist(f)
	addPolls(f, o.Poll)
	Simplify(f)
}
