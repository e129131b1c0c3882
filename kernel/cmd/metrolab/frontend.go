package main

import (
	"fmt"
	"slices"

	"metrolab/install"
)

// examineControls reports on the means by which JupyterLab shows controls. The
// kernel is registered in kernelData, where a missing extension belongs.
func examineControls(f install.Frontend, kernelData string) {
	if fault := extensionFault(f, kernelData); fault != nil {
		finding("note", slices.Concat(fault, consequence(f))...)
		return
	}
	finding("ok", "The extension for controls is registered in "+install.ExtensionDir(f.Copies[0].DataDir))
	for _, hidden := range f.Copies[1:] {
		if hidden.Damage != nil {
			finding("note", "It hides a damaged one, which may keep JupyterLab from opening: "+hidden.Damage.Error(),
				"Run: "+commandFor("install", hidden.DataDir))
		}
	}
}

// warnOfControls speaks only if controls would be missing, or shown by another build.
func warnOfControls(f install.Frontend, kernelData string) {
	if fault := extensionFault(f, kernelData); fault != nil && (f.ExtensionServes() || !f.WidgetsServe()) {
		finding("note", slices.Concat(fault, consequence(f))...)
	}
}

// extensionFault tells why JupyterLab does not run this build of our extension,
// and the remedy. It returns nil if JupyterLab does.
func extensionFault(f install.Frontend, kernelData string) []string {
	switch {
	case f.OlderThan(install.ExtensionNeedsLab):
		return []string{fmt.Sprintf("JupyterLab %s is too old for the extension for controls.", f.Version),
			fmt.Sprintf("Upgrade jupyterlab to version %d or later, with conda or pip.", install.ExtensionNeedsLab)}
	case f.Disabled != nil:
		return []string{"The extension for controls is disabled.", "To enable it, " + undo(f.Disabled)}
	case len(f.Copies) == 0:
		return []string{"The extension for controls is not registered.", "Run: " + commandFor("install", kernelData)}
	case f.Copies[0].Current:
		return nil
	}
	loaded := f.Copies[0]
	fault := []string{"The extension for controls in " + install.ExtensionDir(loaded.DataDir) + " is another build than this metrolab's."}
	if loaded.Damage != nil {
		fault = []string{"The extension for controls cannot be loaded: " + loaded.Damage.Error()}
	}
	if i := slices.IndexFunc(f.Copies, func(c install.ExtensionCopy) bool { return c.Current }); i >= 0 {
		fault = append(fault, "It hides the right one in "+install.ExtensionDir(f.Copies[i].DataDir))
	}
	return append(fault, "To replace it, run: "+commandFor("install", loaded.DataDir))
}

// consequence tells what becomes of controls without our extension, and how
// the standard widgets could stand in for it.
func consequence(f install.Frontend) []string {
	const lost = "Until then JupyterLab cannot show controls"
	switch {
	case f.ExtensionServes():
		return nil
	case f.WidgetsServe():
		return []string{"Until then controls are standard widgets."}
	case f.OlderThan(install.WidgetsNeedLab):
		return []string{lost + "."}
	case f.WidgetsDir == "":
		return []string{lost + ", unless you install jupyterlab_widgets 3 or later beside it."}
	case f.WidgetsTooOld:
		return []string{lost + ", unless you upgrade jupyterlab_widgets to version 3 or later.", "The old one is in " + f.WidgetsDir}
	}
	return []string{lost + ", unless you enable the standard widgets:", undo(f.WidgetsDisabled)}
}

// undo names the file, since "jupyter labextension enable" writes to one that another may override.
func undo(d *install.Disabling) string {
	return fmt.Sprintf("remove %q from disabledExtensions in %s", d.Entry, d.File)
}
