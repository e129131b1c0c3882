package bridge

import (
	"fmt"
	"time"

	"metrolab/kernel/eval/machine"
)

func addProcess(t Table) {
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
