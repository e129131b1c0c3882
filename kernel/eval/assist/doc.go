// Package assist is the editor's help: completion, inspection and the list of the
// notebook's names.
//
//	text -> repair until it parses -> eval.View.CheckDraft -> the identifier at the cursor
//
// It stops after the type check, so it runs nothing and changes nothing. Cursors are
// byte offsets, and repair keeps the offsets of the text before the cursor.
package assist

import "metrolab/kernel/eval"

// A Session is all that this package needs of an [eval.Session].
type Session interface {
	View(func(eval.View)) error
}
