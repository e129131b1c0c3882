package ieee

import "runtime"

// Flushed returns what f gives when the processor turns every subnormal result into zero. A density
// that is positive, and zero when flushed, comes from a number that has begun to underflow, whatever
// was done to that number afterwards.
func Flushed(f func() float64) float64 { return inMode(flushToZero, f) }

// Truncated returns what f gives when the processor rounds towards zero. A result that would overflow
// is then finite, and 1 - tiny is less than 1. So a density that is zero, and positive when truncated,
// was lost to an overflow or a cancellation.
func Truncated(f func() float64) float64 { return inMode(towardsZero, f) }

// inMode calls f with more bits set in the processor's floating-point mode. The mode belongs to the
// thread, which runs no other goroutine meanwhile. Only amd64 and arm64 have the bits.
func inMode(bits uint32, f func() float64) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	usual := floatMode()
	defer setFloatMode(usual)
	setFloatMode(usual | bits)
	return f()
}
