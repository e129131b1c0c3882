package memlimit

import (
	"math"
	"testing"

	"golang.org/x/sys/unix"
)

func TestUlimitBoundsABlock(t *testing.T) {
	if !math.IsInf(unmapped(), 1) {
		t.Skip("the process already has a ulimit")
	}
	Limit() // is computed once, and must not see the limit of this test
	set := func(bytes uint64) {
		if err := unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}); err != nil {
			t.Fatal(err)
		}
	}
	defer set(unix.RLIM_INFINITY)
	const ample, room = 1 << 50, 1 << 30
	if set(ample); math.IsInf(unmapped(), 1) {
		t.Skip("the system ignores ulimit -v, as an emulator does")
	}
	set(ample - uint64(unmapped()) + room)
	if !hasAddresses(room/2) || hasAddresses(2*room) {
		t.Errorf("with %v unmapped: half fits: %v, twice fits: %v", unmapped(), hasAddresses(room/2), hasAddresses(2*room))
	}
}
