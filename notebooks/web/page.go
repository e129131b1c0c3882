package web

import _ "embed" // for the script

// Page is the script that moves the controls of an exported page.
//
//go:embed dist/page.js
var Page string
