// Package ops gives each SSA instruction that is not arithmetic or a branch a host
// function, an [Op], that carries it out on reflect.Values. The meaning of such an
// instruction, with its checks and the text of its panics, is written here once. A back
// end may do the common case itself, and call the Op for the rest and for the panic.
//
// A back end calls [Builder.At] before each instruction, takes the operands that need no
// computing from [Builder.Constant], and asks [Builder.Plan] for the [Step]. At run time:
//
//   - It sets the frame's Position to what [Builder.Site] returned, and then calls the Op.
//   - Each argument has the type that [Builder.HostOf] gives its operand. It may be the
//     back end's own variable, unless the instruction [Retains] it.
//   - Each result has the layout of the type in [Builder.Results], but may need
//     machine.Fit. It may share memory with an argument, so it is copied at once.
//
// The back end itself does Phi, Extract, Jump, If and Return, the operators on numbers,
// strings and booleans, and the poll on each edge for which ir.Backward holds. It skips
// the array of an ir.MadeSlice, and runs [SaveResult] for each of ir.RecoveredResults.
package ops
