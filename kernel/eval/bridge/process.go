package bridge

import (
	"fmt"
	"image"
	"reflect"
	"time"

	"gonum.org/v1/gonum/mat"

	"metrolab/kernel/eval/machine"
)

func addProcess(t table) {
	t["os.Exit"] = func(code int) { exit(fmt.Errorf("os.Exit(%d) ended the cell; the kernel and its values remain", code)) }
	t["runtime.Goexit"] = func() { machine.Current().Goexit() }
	t["time.Sleep"] = func(d time.Duration) { machine.Await(machine.Current(), time.After(d)) }
}

func exit(err error) { machine.Current().Exit(err) }

const seesKernelStack = "it would describe the kernel's stack and not the cell's"

var refusals = map[string]string{
	"reflect.MakeFunc":     "the kernel could not tell its functions from those of cells",
	"runtime.Breakpoint":   "it would end the kernel",
	"runtime.Caller":       seesKernelStack,
	"runtime.Callers":      seesKernelStack,
	"runtime.FuncForPC":    seesKernelStack,
	"runtime.Stack":        seesKernelStack,
	"runtime.SetFinalizer": "a mistake in its use would end the kernel",
}

// allocations gives the bytes that some functions allocate at once. A request
// that the system denies would end the process.
var allocations = func() map[string]func(args []reflect.Value) float64 {
	// product multiplies integer arguments, and the lengths of the others.
	product := func(unit float64, places ...int) func([]reflect.Value) float64 {
		return func(args []reflect.Value) float64 {
			bytes := unit
			for _, i := range places {
				if args[i].CanInt() {
					bytes *= float64(args[i].Int())
				} else {
					bytes *= float64(args[i].Len())
				}
			}
			return bytes
		}
	}
	// matrix sizes a result by the rows of one argument and an axis of the next.
	matrix := func(first, axis int) func([]reflect.Value) float64 {
		return func(args []reflect.Value) float64 {
			rows, _ := args[first].Interface().(mat.Matrix).Dims()
			r, c := args[first+1].Interface().(mat.Matrix).Dims()
			return 8 * float64(rows) * float64([]int{r, c}[axis])
		}
	}
	const gonumMat = "gonum.org/v1/gonum/mat."
	sizes := map[string]func([]reflect.Value) float64{
		"strings.Repeat":          product(1, 0, 1),
		"strings.Builder.Grow":    product(1, 1),
		"bytes.Repeat":            product(1, 0, 1),
		"bytes.Buffer.Grow":       product(1, 1),
		"math/rand.Perm":          product(8, 0),
		"math/rand.Rand.Perm":     product(8, 1),
		"math/rand/v2.Perm":       product(8, 0),
		"math/rand/v2.Rand.Perm":  product(8, 1),
		gonumMat + "NewDense":     product(8, 0, 1),
		gonumMat + "NewCDense":    product(16, 0, 1),
		gonumMat + "NewSymDense":  product(8, 0, 0),
		gonumMat + "NewTriDense":  product(8, 0, 0),
		gonumMat + "NewVecDense":  product(8, 0),
		gonumMat + "NewDiagDense": product(8, 0),
		gonumMat + "Dense.Mul":    matrix(1, 1),
		gonumMat + "Dense.Outer":  matrix(2, 0),
	}
	for name, pixel := range map[string]float64{"Gray": 1, "Gray16": 2, "Paletted": 1, "RGBA": 4, "NRGBA": 4, "RGBA64": 8, "NRGBA64": 8} {
		sizes["image.New"+name] = func(args []reflect.Value) float64 {
			r := args[0].Interface().(image.Rectangle)
			return pixel * float64(r.Dx()) * float64(r.Dy())
		}
	}
	return sizes
}()
