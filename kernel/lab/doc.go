// Package lab is what cells call.
//
// Its verbs are the slow or fallible functions of package metro. Where metro has
//
//	gap, err := metro.Gap(ctx, c)
//
// a cell writes
//
//	gap := lab.Gap(c)
//
// The verb can be interrupted, shows a progress bar when it is slow, and fails
// the cell in one line if there is an error.
//
// The rest of the package displays values ([Show], [Live], [Progress]) and puts
// them under controls ([Slider], [Interact], [Explore]). It works only inside the
// kernel.
package lab

//go:generate go run ./gen
