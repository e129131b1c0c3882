//go:build amd64 || arm64

package exec

import "unsafe"

// The trampolines. They differ only in the sizes of their frames.

//go:noescape
func enter0(entry uintptr, frame, scalars, pointers unsafe.Pointer, slots [8]unsafe.Pointer)

//go:noescape
func enter1(entry uintptr, frame, scalars, pointers unsafe.Pointer, slots [32]unsafe.Pointer)

//go:noescape
func enter2(entry uintptr, frame, scalars, pointers unsafe.Pointer, slots [128]unsafe.Pointer)

//go:noescape
func enter3(entry uintptr, frame, scalars, pointers unsafe.Pointer, slots [2048]unsafe.Pointer)

//go:noescape
func enter4(entry uintptr, frame, scalars, pointers unsafe.Pointer, slots [1 << 18]unsafe.Pointer)
