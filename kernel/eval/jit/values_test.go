package jit_test

import (
	"math"
	"slices"
	"testing"

	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// A placement is one use of an operation. After the arguments, its operands are two
// registers that have no part in it, and must keep their values like the others.
type placement struct {
	dst      asm.Loc
	result   int // the number of a word
	operands []operand
}

type operand struct {
	t             lir.Type
	at            asm.Loc
	before, after int // the numbers of words, or -1 for a constant and for what the result overwrites
}

// values returns those that an argument may have in a lane.
func (o operation) values(i int, t lir.Type) []int64 {
	switch {
	case i == 1 && o.second != nil:
		return o.second
	case i == 0 && o.Op == lir.Blend:
		return []int64{0, -1}
	}
	return edges[elementOf(t)]
}

// place writes the operation with random locations.
func (r *routine) place(o operation, withConstants bool) placement {
	var p placement
	var taken []asm.Loc
	for i, x := range o.Args {
		arg := operand{t: x.Type, before: -1, after: -1}
		isCount := i == 1 && (o.Op == lir.Shl || o.Op == lir.ShrU) && o.Type != lir.Int
		switch twin := r.IntN(i + 8); {
		case isCount || withConstants && r.IntN(2) == 0:
			arg.at = constant(pick(r.Rand, o.values(i, x.Type)))
		case withConstants && twin < i && o.Args[twin].Type == x.Type && slices.Equal(o.values(twin, x.Type), o.values(i, x.Type)):
			arg = p.operands[twin]
		default:
			arg.at = r.home(x.Type, taken...)
			arg.before = r.read(x.Type, arg.at)
		}
		p.operands, taken = append(p.operands, arg), append(taken, arg.at)
	}
	args := slices.Clone(taken)
	p.dst = r.home(o.Type)
	if at := pick(r.Rand, args); r.IntN(2) == 0 && (at.Kind == asm.Stack || at.Kind == r.register(o.Type).Kind) {
		p.dst = at
	}
	for _, t := range []lir.Type{lir.Int, lir.F64} {
		at := r.register(t, taken...)
		p.operands = append(p.operands, operand{t, at, r.read(t, at), -1})
	}

	switch o.Op {
	case lir.Phi:
		r.Move(o.Type, p.dst, args[0])
	case lir.If:
		yes, done := r.newLabel(), r.newLabel()
		r.Branch(o.Args[0].Type, o.Cond, args[0], args[1], yes)
		r.Move(lir.Int, p.dst, constant(0))
		r.Jump(done)
		r.Bind(yes, r.IntN(4) == 0)
		r.Move(lir.Int, p.dst, constant(1))
		r.Bind(done, false)
	default:
		r.Value(o.Value, p.dst, args)
	}

	p.result = r.write(o.Type, p.dst)
	for i, x := range p.operands {
		if x.before >= 0 && x.at != p.dst {
			p.operands[i].after = r.write(x.t, x.at)
		}
	}
	return p
}

// agrees compares bits. Only which NaN comes out of arithmetic is left open.
func (o operation) agrees(got, want word) bool {
	isArithmetic := slices.Contains([]lir.Op{lir.Add, lir.Sub, lir.Mul, lir.Div, lir.Min, lir.Sqrt, lir.Round, lir.FMA, lir.Convert}, o.Op)
	return slices.EqualFunc(got[:], want[:], func(x, y int64) bool {
		return x == y || isArithmetic && elementOf(o.Type) != lir.Int && math.IsNaN(floatOf(o.Type, x)) && math.IsNaN(floatOf(o.Type, y))
	})
}

// check runs placements of an operation until the first two arguments that are not constant have had every pair of values.
func (o operation) check(t *testing.T, count int, withConstants bool) {
	r := newRoutine(frameSizes[len(frameSizes)-2])
	placements := make([]placement, count)
	for i := range placements {
		placements[i] = r.place(o, withConstants)
	}
	run, words := r.install(t), make([]word, r.words)
	pairs := len(o.values(0, o.Args[0].Type))
	if len(o.Args) > 1 && !withConstants {
		pairs *= len(o.values(1, o.Args[1].Type))
	}
	for pair := 0; pair < pairs || pair < 4*count; {
		for _, p := range placements {
			digits := pair
			for i, x := range p.operands {
				if x.before < 0 {
					continue
				}
				values := o.values(i, x.t)
				for lane := range lanesOf(x.t) {
					words[x.before][lane] = pick(r.Rand, values)
				}
				if i < 2 && !withConstants {
					words[x.before][0], digits = values[digits%len(values)], digits/len(values)
				}
			}
			pair++
		}
		run(words)
		for _, p := range placements {
			o.judge(t, p, words)
		}
	}
}

func (o operation) judge(t *testing.T, p placement, words []word) {
	args := make([]word, len(p.operands))
	for i, x := range p.operands {
		if x.before >= 0 {
			args[i] = words[x.before]
		}
		for lane := 0; x.before < 0 && lane < lanesOf(x.t); lane++ {
			args[i][lane] = x.at.N
		}
		if x.after >= 0 && words[x.after] != args[i] {
			t.Fatalf("%+v changes operand %d from %#x to %#x", p, i, args[i], words[x.after])
		}
	}
	if got, want := words[p.result], o.want(args); !o.agrees(got, want) {
		t.Fatalf("%+v of %#x\n got %#x\nwant %#x", p, args[:len(o.Args)], got, want)
	}
}

func TestEveryOperationInEveryLocation(t *testing.T) {
	for _, o := range operations() {
		t.Run(o.name(), func(t *testing.T) {
			o.check(t, 128, false)
			o.check(t, 768, true)
		})
	}
}

// TestEveryFormOfConstant has the masks and the short floats that arm64 holds in an instruction, and their neighbours.
func TestEveryFormOfConstant(t *testing.T) {
	r := newRoutine(frameSizes[0])
	var want []word
	expect := func(t lir.Type, at asm.Loc, bits int64) { r.write(t, at); want = append(want, word{bits}) }
	for size := 2; size <= 64; size *= 2 {
		for run := range size * size {
			var mask int64
			for bit := range 64 {
				if (bit+run%size)%size <= run/size {
					mask |= 1 << bit
				}
			}
			for _, x := range []int64{mask, mask ^ 1<<r.IntN(64)} {
				at := r.register(lir.Int)
				r.Move(lir.Int, at, constant(x))
				expect(lir.Int, at, x)
				r.Value(instruction(lir.Value{Op: lir.Xor, Type: lir.Int}, lir.Int, lir.Int), at, []asm.Loc{at, constant(x)})
				expect(lir.Int, at, 0)
			}
		}
	}
	for exponent := -10; exponent <= 1; exponent++ {
		for m := -64.0; m <= 64; m++ {
			at, x := r.register(lir.F64), math.Ldexp(m, exponent)
			r.Move(lir.F64, at, constant(of64(x)))
			expect(lir.F64, at, of64(x))
			r.Move(lir.F32, at, constant(of32(float32(x))))
			expect(lir.F32, at, of32(float32(x)))
		}
	}
	got := make([]word, r.words)
	r.install(t)(got)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("word %d is %#x, want %#x", i, got[i][0], want[i][0])
		}
	}
}

// TestLongFunction has branches and constants that must cross several megabytes, in both directions.
func TestLongFunction(t *testing.T) {
	const terms, rounds = 300_000, 3
	r := newRoutine(frameSizes[0])
	total, left := r.register(lir.F64), r.register(lir.Int)
	r.Move(lir.F64, total, constant(0))
	r.Move(lir.Int, left, constant(rounds+1))
	outer, inner, skipped := r.newLabel(), r.newLabel(), r.newLabel()
	r.Bind(outer, true)
	r.Bind(inner, true)
	r.Branch(lir.Int, lir.Eq, left, constant(2), skipped)
	r.Branch(lir.Int, lir.Eq, left, constant(0), skipped)
	addends := make([]float64, terms)
	for i := range addends {
		addends[i] = r.Float64()
		r.Value(instruction(lir.Value{Op: lir.Add, Type: lir.F64}, lir.F64, lir.F64), total, []asm.Loc{total, constant(of64(addends[i]))})
	}
	r.Bind(skipped, false)
	r.Value(instruction(lir.Value{Op: lir.Sub, Type: lir.Int}, lir.Int, lir.Int), left, []asm.Loc{left, constant(1)})
	r.Branch(lir.Int, lir.Lt, constant(1), left, inner)
	r.Branch(lir.Int, lir.Ne, left, constant(0), outer)
	r.write(lir.F64, total)

	var want float64
	for _, x := range slices.Repeat(addends, rounds) {
		want += x
	}
	got := make([]word, 1)
	if r.install(t)(got); f64(got[0][0]) != want {
		t.Errorf("the sum is %v, want %v", f64(got[0][0]), want)
	}
}
