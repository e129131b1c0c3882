package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

func TestVerbsAreCurrent(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	fresh, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	stored, err := os.ReadFile("../zverbs.go")
	if err != nil {
		t.Fatal(err)
	}
	if d := diff.Diff("stored", stored, "generated", fresh); d != nil {
		t.Errorf("zverbs.go is stale; run go generate ./kernel/lab ./kernel/symbols\n%s", d)
	}
}
