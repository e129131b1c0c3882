package kernel

import (
	"go/version"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestVersionsTellTheLanguageFromTheToolchain(t *testing.T) {
	info := newLanguage().Info()
	language := version.Lang("go" + info.Language.Version)
	module, err := os.ReadFile("../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(module), "\ngo "+strings.TrimPrefix(language, "go")+".") || !strings.Contains(info.Banner, "Go "+info.Language.Version+" ") {
		t.Errorf("the kernel reports Go %s and %q, but cells have the Go of go.mod", info.Language.Version, info.Banner)
	}
	if built := (Component{"Go", strings.TrimPrefix(runtime.Version(), "go")}); !slices.Contains(Versions(), built) {
		t.Errorf("the versions are %v, and lack %v", Versions(), built)
	}
}
