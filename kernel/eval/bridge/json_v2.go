//go:build goexperiment.jsonv2

package bridge

// jsonV2 reports whether encoding/json is built on encoding/json/v2, as it is
// from Go 1.27. The two word their errors differently.
const jsonV2 = true
