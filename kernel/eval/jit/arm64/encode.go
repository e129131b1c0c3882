package arm64

import (
	"math"
	"math/bits"

	"metrolab/kernel/eval/jit/lir"
)

// An opcode is an instruction whose operands are still 0. The encodings are those of
// part C of Arm's Architecture Reference Manual.
type opcode uint32

// with fills in a field of an instruction, given its lowest bit and its width.
func (op opcode) with(x int64, at, width int) opcode { return op | opcode(x&(1<<width-1))<<at }

// emit writes an instruction with the registers that the manual calls Rd, Rn and Rm. One that it lacks is 0.
func (a *assembler) emit(op opcode, d, n, m int) { a.code = append(a.code, op|opcode(m<<16|n<<5|d)) }

// fits reports whether a signed field of this width can hold x.
func fits(x int64, width int) bool { return -1<<(width-1) <= x && x < 1<<(width-1) }

const (
	addImmediate     opcode = 0x91000000
	compareImmediate opcode = 0xF1000000 // SUBS
)

// withAddend gives a constant to one of those two, if it has 12 bits, or 12 bits and 12 zeros.
// For a negative one, a sum becomes a difference and a difference a sum.
func (op opcode) withAddend(x int64) (_ opcode, ok bool) {
	const subtracts, shifted = 1 << 30, 1 << 22
	if x < 0 {
		op, x = op^subtracts, -x
	}
	if x&0xFFF == 0 && x != 0 {
		op, x = op|shifted, x>>12
	}
	return op.with(x, 10, 12), 0 <= x && x < 1<<12
}

// withMask gives a constant to a logical instruction. It must repeat an element of 2, 4, … or 64
// bits, which is a rotated run of ones with at least one zero.
func (op opcode) withMask(mask int64) (_ opcode, ok bool) {
	x, size := uint64(mask), 64
	for size > 2 && bits.RotateLeft64(x, size/2) == x {
		size /= 2
	}
	starts := x &^ bits.RotateLeft64(x, 1) // the lowest bit of each run
	ones, rotation := bits.OnesCount64(x)*size/64, -bits.TrailingZeros64(starts)&(size-1)
	// The leading ones of the field for the length of the run give the size of the element.
	op = op.with(int64(size/64), 22, 1).with(int64(rotation), 16, 6).with(int64(-2*size|(ones-1)), 10, 6)
	return op, bits.OnesCount64(starts) == 64/size
}

// shortFloat returns the 8 bits by which FMOV takes a constant ±(16 + m)/16 · 2^e, with m below 16 and e from -3 to 4.
func shortFloat(t lir.Type, constant int64) (short int64, ok bool) {
	if t == lir.F32 {
		constant = int64(math.Float64bits(float64(math.Float32frombits(uint32(constant)))))
	}
	exponent := constant>>52&0x7FF - 1023
	return constant>>56&0x80 | constant>>48&0x7F, constant<<16 == 0 && -3 <= exponent && exponent <= 4
}
