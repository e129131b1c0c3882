package syntax

import (
	"fmt"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/machine"
)

// An Error is the reason why a text is not a cell.
type Error struct {
	Site    machine.Site // without a Source if the text as a whole is refused
	Message string
	// Unfinished is set if the text ends in the middle of something.
	Unfinished bool
}

// Error returns the message, without its place.
func (e *Error) Error() string { return e.Message }

// NeedsLaterGo is the message for a construct that is new in Go 1.27.
func NeedsLaterGo(construct, remedy string) string {
	return machine.Unsupported(fmt.Sprintf("%s, which is new in Go 1.27; cells are Go %s, so %s", construct, library.GoRelease, remedy)).Error()
}
