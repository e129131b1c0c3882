//go:build unix

package runner

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"metrolab/kernel/jupyter"
)

// transportFor prefers socket files in the private folder dir: other users
// cannot reach them, and runs that start together cannot pick the same ports.
// Their paths are limited to about 100 bytes.
func transportFor(dir string) jupyter.Transport {
	if len(dir) > 80 {
		return jupyter.TCP
	}
	return jupyter.IPC
}

// adopt puts the kernel in a process group of its own, which a terminal's
// Ctrl-C does not reach and kill does, and has it exit if we are killed.
func adopt(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(cmd.Environ(), "JPY_PARENT_PID="+strconv.Itoa(os.Getpid()))
}

// kill ends the kernel and any programs that its cells left running.
func kill(kernel *os.Process) {
	_ = syscall.Kill(-kernel.Pid, syscall.SIGKILL)
}
