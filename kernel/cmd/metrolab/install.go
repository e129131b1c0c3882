package main

import (
	"context"
	"fmt"
	"os"

	"metrolab/install"
)

const placeOptions = `
Options:
  --prefix DIR   in the environment at DIR, for all its users, instead of for you
  --sys-prefix   the same, in the environment of the jupyter or Python on PATH
`

const installDetails = `
Jupyter shows the kernel as "` + install.DisplayName + `". It gets its own copy of this
executable, so run the command again after an upgrade.
` + placeOptions

const uninstallDetails = `
Notebooks are never removed.
` + placeOptions

func installKernel(in invocation) error {
	dataDir, shared, err := chooseDataDir(in)
	if err != nil {
		return err
	}
	if shared {
		return register(dataDir, install.RegisterForAll)
	}
	return register(dataDir, install.Register)
}

func register(dataDir string, write func(dataDir, executable string) error) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if err := write(dataDir, executable); err != nil {
		return err
	}
	fmt.Printf("The kernel %q is registered in %s\n", install.DisplayName, install.KernelDir(dataDir))
	if err := install.RegisterExtension(dataDir); err != nil {
		fmt.Fprintln(os.Stderr, "metrolab: cannot register the JupyterLab extension:", err)
	}
	return nil
}

func uninstallKernel(in invocation) error {
	dataDir, _, err := chooseDataDir(in)
	if err != nil {
		return err
	}
	found, err := install.Unregister(dataDir)
	if err != nil {
		return err
	}
	if found {
		fmt.Println("Removed", install.KernelDir(dataDir))
	} else {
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
