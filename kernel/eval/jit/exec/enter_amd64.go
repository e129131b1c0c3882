package exec

// Below the trampoline's frame lies the return address of machine code. Above it lie the
// caller's frame pointer and the trampoline's own return address, and then its arguments.
const (
	belowFrame = 8
	aboveFrame = 16
)
