//go:build !amd64 && !arm64

package exec

import "unsafe"

// There is no back end for this processor, so no Code is ever made.

const belowFrame, aboveFrame = 0, 0

func enter0(uintptr, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, [8]unsafe.Pointer)       {}
func enter1(uintptr, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, [32]unsafe.Pointer)      {}
func enter2(uintptr, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, [128]unsafe.Pointer)     {}
func enter3(uintptr, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, [2048]unsafe.Pointer)    {}
func enter4(uintptr, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, [1 << 18]unsafe.Pointer) {}
