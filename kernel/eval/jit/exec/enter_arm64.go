package exec

// Below the trampoline's frame lies its own return address. Above it lie the caller's frame
// pointer and return address, and then its arguments. That of machine code stays in R30.
const (
	belowFrame = 8
	aboveFrame = 16
)
