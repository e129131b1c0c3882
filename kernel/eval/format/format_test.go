package format

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

type record struct {
	Name   string
	Values map[int]any
	hidden any
}

// Values with a map or an interface in them are printed by this package, not by fmt.
func TestSprintfAgreesWithFmt(t *testing.T) {
	r := record{"r", map[int]any{2: 1.5, 1: "a", 3: nil}, time.Second}
	for _, x := range []any{r, &r, []any{1, "a", time.Second, []int{2}}, map[[2]bool]int{{true}: 1, {false, true}: 2}, map[string]int(nil)} {
		for directive := range strings.FieldsSeq("%v %+v %#v %T %d %s %q %6.2f %x %[1]v%[1]T none") {
			if got, want := Sprintf(directive, x), fmt.Sprintf(directive, x); got != want {
				t.Errorf("%s of a %T:\n got %s\nwant %s", directive, x, got, want)
			}
		}
	}
}

func TestBrief(t *testing.T) {
	for want, x := range map[string]any{
		`&{Name:"r" Values:map[1:"a"] hidden:1s}`:                 &record{"r", map[int]any{1: "a"}, time.Second},
		"[0 0 0 0 0 0 0 0 0 0 … 0 0 0 0 0 0 0 0 0 0] (101 items)": make([]int, 101),
		"two\nlines":    "two\nlines",
		"(func())(nil)": (func())(nil),
	} {
		if got := Brief(x); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
