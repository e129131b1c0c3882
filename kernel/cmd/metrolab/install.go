package main

import (
	"context"
	"fmt"
	"os"

	"metrolab/install"
	"metrolab/kernel"
)

const placeOptions = `
Options:
  --prefix DIR   in the environment at DIR, for all its users, instead of for you
  --sys-prefix   the same, in the environment of the jupyter or Python on PATH
`

const installDetails = `
Jupyter shows the kernel as "` + install.DisplayName + `". It gets its own copy of this
executable, so run the command again after an upgrade. The extension that shows
controls in JupyterLab 4 and Notebook 7 is registered with it.
` + placeOptions

const uninstallDetails = `
The extension for controls goes with it. Notebooks are never removed.
` + placeOptions

func installKernel(in invocation) error {
	dataDir, shared, err := chooseDataDir(in)
	if err != nil {
		return err
	}
	return register(dataDir, shared)
}

// register writes the kernelspec and the extension. The kernel is of use
// without the extension, so a failure of the second is only a warning.
func register(dataDir string, shared bool) error {
	writeKernel, writeExtension := install.Register, install.RegisterExtension
	if shared {
		writeKernel, writeExtension = install.RegisterForAll, install.RegisterExtensionForAll
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if err := writeKernel(dataDir, executable); err != nil {
		return err
	}
	fmt.Printf("The kernel %q is registered in %s\n", install.DisplayName, install.KernelDir(dataDir))
	if err := writeExtension(dataDir, kernel.Version); err != nil {
		fmt.Fprintf(os.Stderr, extensionWarning, err, install.ExtensionDir(dataDir))
	}
	return nil
}

const extensionWarning = `metrolab: cannot register the extension for controls: %v
The kernel works, but without the extension JupyterLab shows controls only if it has jupyterlab_widgets 3 or later.
See that metrolab can write the folder %s, and run this command again.
`

func uninstallKernel(in invocation) error {
	dataDir, _, err := chooseDataDir(in)
	if err != nil {
		return err
	}
	hadKernel, err := install.Unregister(dataDir)
	if err != nil {
		return err
	}
	if hadKernel {
		fmt.Println("Removed", install.KernelDir(dataDir))
	}
	switch hadExtension, err := install.UnregisterExtension(dataDir); {
	case err != nil:
		return err
	case hadExtension:
		fmt.Println("Removed", install.ExtensionDir(dataDir))
	case !hadKernel:
		fmt.Println("Nothing to remove: there is no kernel in", install.KernelDir(dataDir))
	}
	if envDir, err := install.EnvironmentDir(); err == nil && isDir(envDir) {
		fmt.Println("The private JupyterLab stays. To free its space, delete", envDir)
	}
	return nil
}

// chooseDataDir returns the Jupyter data folder that the options select, and
// whether it is an environment's and not the user's.
func chooseDataDir(in invocation) (dir string, shared bool, err error) {
	var prefix string
	flags := newFlags()
	pathFlag(flags, "prefix", "", &prefix)
	sysPrefix := flags.Bool("sys-prefix", false, "")
	switch _, err = in.parse(flags, 0, 0); {
	case err != nil:
		return "", false, err
	case *sysPrefix && prefix != "":
		return "", false, usageError("give --prefix or --sys-prefix, not both")
	case *sysPrefix:
		if prefix, err = install.SysPrefix(context.Background()); err != nil {
			return "", false, err
		}
	case prefix == "":
		dir, err = install.UserDataDir()
		return dir, false, err
	}
	dir, err = install.PrefixDataDir(prefix)
	return dir, true, err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
