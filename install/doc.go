// Package install connects metrolab to Jupyter: it registers the kernel and its
// JupyterLab extension, and finds, provides and launches JupyterLab.
//
// A kernelspec lives in a Jupyter data folder, the user's ([UserDataDir]) or an
// environment's ([PrefixDataDir]). It holds its own copy of the executable, so
// it outlives the checkout and Go's build cache. The extension lives beside it,
// and a [Frontend] tells whether JupyterLab will run it.
//
// JupyterLab is the one on PATH or, failing that, the one in metrolab's private
// environment, which a [Builder] makes with a package manager that the user
// already has. Nothing is downloaded except by [Provide].
package install
