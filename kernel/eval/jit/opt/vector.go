package opt

import "metrolab/kernel/eval/jit/lir"

func vectorise(f *lir.Func) {}

// EntersVectors is the Int of the If that chooses between the vector and the scalar form of a loop's body.
const EntersVectors = 1
