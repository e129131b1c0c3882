package kernel

import (
	"runtime"
	"runtime/debug"
	"strings"

	"metrolab/kernel/eval"
)

// Version is the version of metrolab.
const Version = "0.2.0"

// A Component is a part of the kernel on which results depend.
type Component struct{ Name, Version string }

// Versions returns those of metrolab, the Go that built it, yaegi and gonum.
func Versions() []Component {
	return []Component{
		{"metrolab", Version},
		{"Go", toolchainVersion()},
		{"yaegi", moduleVersion("github.com/traefik/yaegi")},
		{"gonum", moduleVersion("gonum.org/v1/gonum")},
	}
}

func toolchainVersion() string { return strings.TrimPrefix(runtime.Version(), "go") }

// goVersion returns the version of Go that cells are written in. A later release
// may build the kernel, but adds nothing to their language or their library.
func goVersion() string {
	if strings.HasPrefix(toolchainVersion(), eval.GoVersion+".") {
		return toolchainVersion()
	}
	return eval.GoVersion
}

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
