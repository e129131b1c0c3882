package lower

import (
	"go/types"

	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/ir"
)

// The conventions that the code given to a [Program] must follow. Package ir explains them.
const (
	CellPath     = ir.CellPath
	CellSpan     = ir.CellSpan
	HiddenPrefix = ir.HiddenPrefix
)

// Hidden is [ir.Hidden].
func Hidden(name string) bool { return ir.Hidden(name) }

// Receiver is [ir.Receiver].
func Receiver(method *types.Signature) *types.Named { return ir.Receiver(method) }

// Key is [erase.Key].
func Key(t types.Type) string { return erase.Key(t) }

// Components is [erase.Components].
func Components(t types.Type) []types.Type { return erase.Components(t) }
