// Package web holds the scripts that show panels in a browser. Their source is the TypeScript in src,
// and "npm run build" makes the files in dist, which are committed so that a build needs no Node.
package web

import _ "embed" // for the scripts

// Extension is the script of the extension for JupyterLab and Notebook 7.
//
//go:embed dist/lab.js
var Extension string

// ExtensionName is the name under which the script registers itself, which its package must have too.
const ExtensionName = "metrolab"
