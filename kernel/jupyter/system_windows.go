package jupyter

import "golang.org/x/sys/windows"

// errRefused is the error of dialling a socket on which nobody listens.
const errRefused = windows.WSAECONNREFUSED

// watchProcess returns a test of whether a process has ended. On Windows,
// JPY_PARENT_PID holds an inherited handle rather than a process id.
func watchProcess(handle int) (ended func() bool) {
	return func() bool {
		event, err := windows.WaitForSingleObject(windows.Handle(handle), 0)
		return err == nil && event == windows.WAIT_OBJECT_0
	}
}
