package install

import (
	"path/filepath"
	"testing"
)

func TestWhichFileDisablesTheExtension(t *testing.T) {
	const (
		first   = "first/labconfig/page_config.json"
		part    = "first/labconfig/page_config.d/a.json"
		second  = "second/labconfig/page_config.json"
		app     = "data/lab/settings/page_config.json"
		off, on = `{"metrolab": true}`, `{"metrolab": false}`
	)
	t.Setenv("JUPYTERLAB_DIR", "")
	for _, test := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{second: off}, second},
		{map[string]string{first: on, second: off}, ""},
		{map[string]string{first: off, second: on}, first},
		{map[string]string{first: `{"metrolab": null}`, part: off}, ""},
		{map[string]string{part: off, second: on}, part},
		{map[string]string{first: `{`, second: off}, second},
		{map[string]string{first: `{"metrolab:panels": true}`}, first},
		{map[string]string{first: `{"metrolab-theme": true}`}, ""},
		{map[string]string{app: `["metrolab"]`}, app},
		{map[string]string{app: `["metrolab"]`, second: on}, ""},
	} {
		root := t.TempDir()
		in := func(name string) string { return filepath.Join(root, name) }
		put(t, in("data/lab/static/index.html"), "")
		for name, entries := range test.files {
			put(t, in(name), `{"disabledExtensions": `+entries+`}`)
		}
		got := ReadFrontend("4.0.0", Paths{Data: []string{in("data")}, Config: []string{in("first"), in("second")}}).Disabled
		if (got == nil) != (test.want == "") || got != nil && got.File != in(test.want) {
			t.Errorf("%v: got %+v, want %q", test.files, got, test.want)
		}
	}
}

func TestTheFirstWidgetsCount(t *testing.T) {
	old, recent := t.TempDir(), t.TempDir()
	put(t, filepath.Join(extensionDir(old, widgetsName), manifestFile), `{"version": "4.0.0-beta.1"}`)
	put(t, filepath.Join(extensionDir(recent, widgetsName), manifestFile), `{"version": "10.0.0"}`)
	if ReadFrontend("", Paths{Data: []string{old, recent}}).WidgetsServe() {
		t.Error("old widgets hide recent ones, and yet they serve")
	}
	if !ReadFrontend("", Paths{Data: []string{recent, old}}).WidgetsServe() {
		t.Error("recent widgets hide old ones, and yet they do not serve")
	}
}
