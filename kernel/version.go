package kernel

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// Version is the version of metrolab.
const Version = "0.1.0"

// A Component is a part of the kernel on which results depend.
type Component struct{ Name, Version string }

// Versions returns those of metrolab, Go, yaegi and gonum.
func Versions() []Component {
	return []Component{
		{"metrolab", Version},
		{"Go", goVersion()},
		{"yaegi", moduleVersion("github.com/traefik/yaegi")},
		{"gonum", moduleVersion("gonum.org/v1/gonum")},
	}
}

func goVersion() string { return strings.TrimPrefix(runtime.Version(), "go") }

func moduleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == path {
				return strings.TrimPrefix(module.Version, "v")
			}
		}
	}
	return "unknown"
}
