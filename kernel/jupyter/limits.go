package jupyter

import "time"

// limits holds the bounds that keep peers and cells from harming the kernel or
// the browser. docs/protocol.md lists them for users.
type limits struct {
	handshake time.Duration // for a new connection to introduce itself
	message   uint64        // bytes in one incoming message
	queue     int           // bytes queued for one peer before senders wait
	stall     time.Duration // for a peer with a full queue to read something
	shutdown  time.Duration // for an interrupted cell to end

	coalesce time.Duration // that printed text waits for more
	update   time.Duration // between rounds of display updates

	// Jupyter Server drops output beyond 3,000 messages or 3 MB of stream
	// messages in 3 s. A burst of twice these rates and 3 s at them stays below.
	messageRate, textRate float64 // per second

	cellText    int // bytes that one cell may print
	cellOutputs int // displays and changes of stream in one cell
	cellData    int // bytes of displays in one cell
	tail        int // bytes kept from the end of each stream once it is cut
}

var defaultLimits = limits{
	handshake: 10 * time.Second,
	message:   256 << 20,
	queue:     32 << 20,
	stall:     5 * time.Second,
	shutdown:  5 * time.Second,

	coalesce: 50 * time.Millisecond,
	update:   time.Second / 30,

	messageRate: 500,
	textRate:    500_000,

	cellText:    4 << 20,
	cellOutputs: 10_000,
	cellData:    256 << 20,
	tail:        16 << 10,
}
