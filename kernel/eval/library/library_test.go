package library_test

import (
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/symbols"
)

func TestImport(t *testing.T) {
	l := library.New(symbols.Catalog())
	pkg, err := l.Import("strings")
	if err != nil {
		t.Fatal(err)
	}
	if got := l.Value(pkg.Scope().Lookup("ToUpper")); got.Pointer() != reflect.ValueOf(strings.ToUpper).Pointer() {
		t.Errorf("strings.ToUpper is bound to %v", got)
	}
	if got := l.Type(pkg.Scope().Lookup("Builder").(*types.TypeName)); got != reflect.TypeFor[strings.Builder]() {
		t.Errorf("strings.Builder is bound to %v", got)
	}
	if _, err := l.Import("no/such"); err == nil {
		t.Error("a package outside the catalog was imported")
	}
	if got := l.PathsNamed("bits"); !slices.Equal(got, []string{"math/bits"}) {
		t.Errorf("the packages named bits are %v", got)
	}
}

func TestEveryGenericSourceChecks(t *testing.T) {
	l := library.New(symbols.Catalog())
	files, _ := filepath.Glob("generic/*.go.txt")
	for _, file := range files {
		path := strings.ReplaceAll(strings.TrimSuffix(filepath.Base(file), ".go.txt"), "_", "/")
		if _, err := l.Import(path); err != nil {
			t.Error(err)
		}
	}
	if len(files) == 0 || len(l.Sources()) != len(files) {
		t.Errorf("%d of %d sources are in use", len(l.Sources()), len(files))
	}
}
