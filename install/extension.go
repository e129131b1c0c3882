package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"metrolab/notebooks/web"
)

const manifestFile = "package.json"

// manifest is what JupyterLab reads of a prebuilt extension's package.json.
type manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	JupyterLab  struct {
		Build struct {
			Load      string `json:"load"` // the script, relative to package.json
			Extension string `json:"extension"`
		} `json:"_build"`
	} `json:"jupyterlab"`
}

// manifestOf describes our extension with the given script. Browsers keep an
// extension's files for good, so the script's name holds its hash.
func manifestOf(script string) manifest {
	hash := fmt.Sprintf("%.8x", sha256.Sum256([]byte(script)))
	m := manifest{Name: web.ExtensionName, Version: "1.0.0+" + hash, Description: "The controls of the metrolab kernel"}
	m.JupyterLab.Build.Load = "static/remoteEntry." + hash + ".js"
	m.JupyterLab.Build.Extension = "./extension"
	return m
}

// ExtensionDir returns the folder of our JupyterLab extension in the Jupyter
// data folder dataDir.
func ExtensionDir(dataDir string) string {
	return filepath.Join(dataDir, "labextensions", web.ExtensionName)
}

// RegisterExtension writes or refreshes our JupyterLab extension in the Jupyter
// data folder dataDir.
func RegisterExtension(dataDir string) error {
	dir, m := ExtensionDir(dataDir), manifestOf(web.Extension)
	script := filepath.Join(dir, m.JupyterLab.Build.Load)
	if err := os.MkdirAll(filepath.Dir(script), 0o755); err != nil {
		return err
	}
	if err := replace(script, []byte(web.Extension), 0o644); err != nil {
		return err
	}
	data, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return err
	}
	return replace(filepath.Join(dir, manifestFile), append(data, '\n'), 0o644)
}
