package native

import (
	"reflect"
	"slices"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/exec"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/opt"
	"metrolab/kernel/eval/machine"
)

// A convention places the words of a signature as gc does, by the rules of cmd/compile/abi-internal.md.
type convention struct {
	in, out []lir.Slot
	results []machine.Word
}

// conventionOf returns nil for a signature that machine code does not call itself.
func conventionOf(in, out []reflect.Type) *convention {
	c, stack, spilled := new(convention), 0, 0
	place := func(hosts []reflect.Type) (slots []lir.Slot, ok bool) {
		used := map[bool]int{} // the general and the floating-point registers
		for _, s := range shapesOf(hosts) {
			need := map[bool]int{}
			for _, w := range s.Words {
				need[typeOf(w).IsInteger()]++
			}
			long, odd := arraysIn(s.Type)
			fits := !long && used[true]+need[true] <= len(jit.Host.ArgRegs) && used[false]+need[false] <= len(jit.Host.FloatArgRegs)
			// On the stack, only whole words are placed here.
			if s.Boxed || odd || !fits && (s.Type.Size() != 8*uintptr(len(s.Words)) || slices.ContainsFunc(s.Words, isNarrow)) {
				return nil, false
			}
			for _, w := range s.Words {
				if t := typeOf(w); fits {
					slots = append(slots, lir.Slot{Kind: lir.InRegister, N: used[t.IsInteger()], Type: t})
					used[t.IsInteger()]++
				} else {
					slots = append(slots, lir.Slot{Kind: lir.OnStack, N: stack, Type: t})
					stack++
				}
			}
			if fits {
				spilled += int(s.Type.Size()+7) / 8
			}
		}
		return slots, true
	}
	var inOK, outOK bool
	c.in, inOK = place(in)
	c.out, outOK = place(out)
	for _, s := range shapesOf(out) {
		c.results = append(c.results, s.Words...)
	}
	if !inOK || !outOK || 8*(stack+spilled) > exec.Outgoing {
		return nil
	}
	return c
}

func isNarrow(w machine.Word) bool { return widths[w.Kind] != lir.Full || w.Kind == reflect.Float32 }

// arraysIn reports whether a type holds an array of several elements, which keeps it out of
// registers, and whether it holds one that has no size, for which the rules have changed over time.
func arraysIn(t reflect.Type) (long, odd bool) {
	switch t.Kind() {
	case reflect.Array:
		long, odd = arraysIn(t.Elem())
		return t.Len() > 1 || t.Len() == 1 && long, t.Len() > 1 && t.Size() == 0 || t.Len() > 0 && odd
	case reflect.Struct:
		for f := range t.Fields() {
			l, o := arraysIn(f.Type)
			long, odd = long || l, odd || o
		}
	}
	return long, odd
}

// call calls a func value. Of the callee it fills in the slots.
func (c *convention) call(b *lir.Builder, callee lir.Callee, function *lir.Value, args words) words {
	callee.In, callee.Out, callee.Traced = c.in, c.out, callee.Effect != lir.Nothing
	results := b.Call(&callee, function, args...)
	for i, w := range c.results {
		if results[i].Type == lir.Int { // Go leaves the upper bits of a narrow integer undefined.
			if results[i] = b.Extend(results[i], widths[w.Kind]); w.Kind == machine.LengthWord {
				results[i].Range = lir.Natural
			}
		}
	}
	return results
}

// callGo calls a function of the evaluator's own.
func (t *translator) callGo(f reflect.Value, callee lir.Callee, args words) words {
	c := conventionOf(slices.Collect(f.Type().Ins()), slices.Collect(f.Type().Outs()))
	return c.call(t.Builder, callee, constantWords(t.Func, f)[0], args)
}

// callHelper is callGo for a function of this package. One that has an effect may take long, so a poll follows.
func (t *translator) callHelper(function any, cost string, effect lir.Effect, args ...*lir.Value) words {
	results := t.callGo(reflect.ValueOf(function), lir.Callee{Effect: effect, Cost: cost}, args)
	if effect != lir.Nothing {
		pollIfStopped(t.Builder)
	}
	return results
}

// poll lets the scheduler in, by the check of the stack at its start, and unwinds a run that has been stopped.
func poll(fr *machine.Frame) { fr.Thread.Poll() }

// fieldOf loads a pointer that does not change from one of package machine's structs.
func fieldOf(b *lir.Builder, structure *lir.Value, offset uintptr) *lir.Value {
	return b.Load(lir.Ptr, lir.Addr{Base: structure, Offset: int64(offset)}, lir.Full, lir.Frozen)
}

func threadOf(b *lir.Builder) *lir.Value { return fieldOf(b, b.Arg(lir.ArgFrame), machine.FrameThread) }

// pollIfStopped follows a call that may have taken long, or may have swallowed the panic that ends the run.
func pollIfStopped(b *lir.Builder) {
	stopped := b.Load(lir.Int, lir.Addr{Base: fieldOf(b, threadOf(b), machine.ThreadRun), Offset: int64(machine.RunStopped)}, lir.U32, lir.Volatile)
	b.Unless([]lir.Test{b.NonZero(stopped).Not()}, nil, func() words {
		opt.CallPoll(b, lir.FuncValue(b.Func, poll))
		return nil
	})
}

// callNamed is call for compiled code that an interrupt may have to abandon, and then names.
func (c *convention) callNamed(b *lir.Builder, call *machine.CompiledCall, callee lir.Callee, function *lir.Value, args words) words {
	note := func(number uint64) {
		b.Store(lir.Addr{Base: threadOf(b), Offset: int64(machine.ThreadDirect)}, b.Int(int64(number)), lir.Full, lir.Volatile)
	}
	note(call.Number())
	results := c.call(b, callee, function, args)
	note(0)
	pollIfStopped(b)
	return results
}
