package ieee

import "runtime"

// Flushed returns what f gives when the processor turns every subnormal result into zero. A density
// that is positive, and zero when flushed, comes from a number that has begun to underflow, whatever
// was done to that number afterwards.
//
// The mode belongs to the thread, which runs no other goroutine meanwhile. On processors other than
// amd64 and arm64 nothing is flushed.
func Flushed(f func() float64) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	usual := floatMode()
	defer setFloatMode(usual)
	setFloatMode(usual | flushToZero)
	return f()
}
