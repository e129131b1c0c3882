package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A system is what decides where files belong. It is a value so that the rules
// of every operating system can be tested on any one of them.
type system struct {
	goos   string
	getenv func(string) string
}

var host = system{runtime.GOOS, os.Getenv}

// UserDataDir returns the folder where Jupyter looks for this user's kernels.
// It is what "jupyter --data-dir" prints, found without running Python.
func UserDataDir() (string, error) {
	return absolute(host.jupyterData())
}

// PrefixDataDir returns the Jupyter data folder of the environment installed
// at prefix.
func PrefixDataDir(prefix string) (string, error) {
	return filepath.Abs(filepath.Join(prefix, "share", "jupyter"))
}

// EnvironmentDir returns the folder of the private JupyterLab environment,
// whether or not it exists.
func EnvironmentDir() (string, error) {
	return absolute(host.appData("metrolab", "jupyterlab"))
}

// SysPrefix returns the prefix of the Python environment that runs the jupyter
// on PATH, or of the Python on PATH if that cannot be told.
func SysPrefix(ctx context.Context) (string, error) {
	var pythons []string
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		if target, err := filepath.EvalSymlinks(jupyter); err == nil {
			dir := filepath.Dir(target)
			pythons = append(pythons, filepath.Join(dir, "python3"), filepath.Join(dir, "python"))
		}
	}
	for _, python := range append(pythons, host.pythons()...) {
		out, err := exec.CommandContext(ctx, python, "-X", "utf8", "-c", "import sys; print(sys.prefix)").Output()
		if prefix := strings.TrimRight(string(out), "\r\n"); err == nil && prefix != "" {
			return prefix, nil
		}
	}
	return "", cmp.Or(ctx.Err(),
		errors.New("--sys-prefix found no Python on PATH: activate Jupyter's environment, or name its folder with --prefix DIR"))
}

func absolute(path string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// jupyterData follows jupyter_core.paths.jupyter_data_dir.
func (s system) jupyterData() (string, error) {
	if dir := s.getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	off := []string{"", "no", "n", "false", "off", "0", "0.0"}
	platformDirs := !slices.Contains(off, strings.ToLower(s.getenv("JUPYTER_PLATFORM_DIRS")))
	switch {
	case s.goos != "darwin" && s.goos != "windows":
		return s.appData("jupyter")
	case platformDirs:
		return s.appData("Jupyter")
	case s.goos == "darwin":
		return s.inHome("Library", "Jupyter")
	case s.getenv("APPDATA") != "":
		return filepath.Join(s.getenv("APPDATA"), "jupyter"), nil
	case s.getenv("JUPYTER_CONFIG_DIR") != "":
		return filepath.Join(s.getenv("JUPYTER_CONFIG_DIR"), "data"), nil
	}
	return s.inHome(".jupyter", "data")
}

// sharedData returns the Jupyter data folders of the whole machine.
func (s system) sharedData() []string {
	if s.goos != "windows" {
		return []string{"/usr/local/share/jupyter", "/usr/share/jupyter"}
	}
	if dir := s.getenv("PROGRAMDATA"); dir != "" {
		return []string{filepath.Join(dir, "jupyter")}
	}
	return nil
}

// appData returns a path in the folder where programs keep lasting data that
// belongs to this user and this machine.
func (s system) appData(elem ...string) (string, error) {
	rest := filepath.Join(elem...)
	switch s.goos {
	case "darwin":
		return s.inHome("Library", "Application Support", rest)
	case "windows":
		if dir := s.getenv("LOCALAPPDATA"); dir != "" {
			return filepath.Join(dir, rest), nil
		}
		return s.inHome("AppData", "Local", rest)
	}
	if dir := s.getenv("XDG_DATA_HOME"); dir != "" {
		return filepath.Join(dir, rest), nil
	}
	return s.inHome(".local", "share", rest)
}

func (s system) inHome(elem ...string) (string, error) {
	variable := "HOME"
	if s.goos == "windows" {
		variable = "USERPROFILE"
	}
	home := s.getenv(variable)
	if home == "" {
		return "", fmt.Errorf("%s is not set: set it to your home folder", variable)
	}
	return filepath.Join(home, filepath.Join(elem...)), nil
}

// executable returns the file name of the program called name.
func (s system) executable(name string) string {
	if s.goos == "windows" {
		return name + ".exe"
	}
	return name
}

// pythons returns the names that Python 3 goes by, the most reliable first.
func (s system) pythons() []string {
	if s.goos == "windows" {
		return []string{"python", "py"}
	}
	return []string{"python3", "python"}
}

// programDirs returns the folders that activating the conda or virtual
// environment at prefix would put on PATH.
func (s system) programDirs(prefix string) []string {
	if s.goos == "windows" {
		return []string{prefix, filepath.Join(prefix, "Library", "bin"), filepath.Join(prefix, "Scripts")}
	}
	return []string{filepath.Join(prefix, "bin")}
}

// python returns the interpreter of the environment at prefix, which is a
// conda environment or else a virtual one.
func (s system) python(prefix string, conda bool) string {
	switch {
	case s.goos != "windows":
		return filepath.Join(prefix, "bin", "python")
	case conda:
		return filepath.Join(prefix, "python.exe")
	}
	return filepath.Join(prefix, "Scripts", "python.exe")
}
