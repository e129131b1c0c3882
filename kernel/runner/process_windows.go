package runner

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"

	"metrolab/kernel/jupyter"
)

func transportFor(string) jupyter.Transport { return jupyter.TCP }

// adopt puts the kernel in a process group of its own, which the console's
// Ctrl-C does not reach, and has it exit if we are killed. On Windows
// JPY_PARENT_PID holds an inherited handle, not a process id.
func adopt(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	parent := ""
	if handle, err := windows.OpenProcess(windows.SYNCHRONIZE, true, windows.GetCurrentProcessId()); err == nil {
		cmd.SysProcAttr.AdditionalInheritedHandles = []syscall.Handle{syscall.Handle(handle)}
		parent = strconv.FormatUint(uint64(handle), 10)
	}
	cmd.Env = append(cmd.Environ(), "JPY_PARENT_PID="+parent)
}

func kill(kernel *os.Process) {
	_ = kernel.Kill()
}
