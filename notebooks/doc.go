// Package notebooks holds the tutorials, which are embedded in the executable,
// and unpacks them into a user's folder.
//
// The tutorials are read in the order of their file names. Package
// [metrolab/notebooks/ipynb] reads and writes notebook files, and package
// [metrolab/notebooks/page] turns one into a web page.
package notebooks
