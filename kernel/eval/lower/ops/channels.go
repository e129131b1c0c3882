package ops

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

func (b *Builder) makeChan(i *ssa.MakeChan) Step {
	host := reflect.ChanOf(reflect.BothDir, b.HostOf(i).Elem())
	return Expression(func(args values) reflect.Value {
		n := integer(args[0])
		size := float64(n) * float64(host.Elem().Size())
		if n < 0 || size > maxAlloc {
			panic(machine.RuntimeError("makechan: size out of range"))
		}
		machine.Reserve(size)
		return reflect.MakeChan(host, n)
	}, i.Size)
}

func (b *Builder) receive(i *ssa.UnOp) Step {
	n := len(b.Results(i))
	return newStep(func(fr *machine.Frame, args values) values {
		v, ok := fr.Thread.Receive(args[0])
		return values{v, reflect.ValueOf(ok)}[:n]
	}, i.X)
}

// selectStep yields the chosen case, whether it received, and a value for each
// case that receives.
func (b *Builder) selectStep(i *ssa.Select) Step {
	hosts, blocking := b.Results(i), i.Blocking
	var operands []ssa.Value
	result := make([]int, len(i.States)) // for each case, its index among the results, or 0 if it sends
	next := 2
	for k, state := range i.States {
		if operands = append(operands, state.Chan); state.Dir == types.SendOnly {
			operands = append(operands, state.Send)
		} else {
			result[k] = next
			next++
		}
	}
	return newStep(func(fr *machine.Frame, args values) values {
		cases := make([]reflect.SelectCase, len(result), len(result)+1)
		for k := range cases {
			cases[k], args = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: args[0]}, args[1:]
			if result[k] == 0 {
				cases[k].Dir, cases[k].Send, args = reflect.SelectSend, machine.Fit(args[0], cases[k].Chan.Type().Elem()), args[1:]
			}
		}
		chosen, v, ok := fr.Thread.Select(cases, blocking)
		out := values{reflect.ValueOf(chosen), reflect.ValueOf(ok)}
		for _, host := range hosts[2:] {
			out = append(out, reflect.Zero(host))
		}
		if chosen >= 0 && result[chosen] > 0 {
			out[result[chosen]] = v
		}
		return out
	}, operands...)
}
