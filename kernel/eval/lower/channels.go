package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

func (p *Program) makeChan(i *ssa.MakeChan) step {
	host := reflect.ChanOf(reflect.BothDir, p.hostOf(i).Elem())
	return pure(func(args values) reflect.Value {
		n := integer(args[0])
		size := float64(n) * float64(host.Elem().Size())
		if n < 0 || size > maxAlloc {
			panic(machine.RuntimeError("makechan: size out of range"))
		}
		machine.Reserve(size)
		return reflect.MakeChan(host, n)
	}, i.Size)
}

func (p *Program) receive(i *ssa.UnOp) step {
	n := len(p.results(i))
	return newStep(func(fr *machine.Frame, args values) values {
		v, ok := fr.Thread.Receive(args[0])
		return values{v, reflect.ValueOf(ok)}[:n]
	}, i.X)
}

// selectStep yields the chosen case, whether it received, and a value for each
// case that receives.
func (p *Program) selectStep(i *ssa.Select) step {
	hosts, blocking := p.results(i), i.Blocking
	var operands []ssa.Value
	result := make([]int, len(i.States)) // for each case, its place among the results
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
