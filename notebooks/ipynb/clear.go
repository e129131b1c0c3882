package ipynb

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
)

// The MIME types of a widget: its view in an output, and the state of all models in
// the notebook's metadata.
const (
	WidgetViewMIME  = "application/vnd.jupyter.widget-view+json"
	widgetStateMIME = "application/vnd.jupyter.widget-state+json"
)

// runRecords are the entries of a cell's metadata that tell when it was run and how
// that ended. They are written by nbclient and JupyterLab, by papermill, by the
// classic notebook's timing extension and by Colab.
var runRecords = []string{"execution", "papermill", "ExecuteTime", "executionInfo"}

// ClearOutputs returns the notebook to the state of never having been run, except for
// the kept cells. The times, statuses and widget states that other programs have
// recorded go with the outputs that they describe.
func (nb *Notebook) ClearOutputs(kept ...*Cell) {
	for _, cell := range nb.Cells {
		if slices.Contains(kept, cell) {
			continue
		}
		cell.ExecutionCount, cell.Outputs = 0, nil
		for _, key := range runRecords {
			delete(cell.Metadata, key)
		}
	}
	delete(nb.Metadata, "papermill")
	nb.keepWidgetsOf(kept)
}

// WithoutErrorBanners returns a notebook that shares the cells of nb, but for those that
// papermill inserts to say that its run failed.
func (nb *Notebook) WithoutErrorBanners() *Notebook {
	rest := *nb
	rest.Cells = slices.DeleteFunc(slices.Clone(nb.Cells), func(c *Cell) bool {
		return c.Type == Markdown && c.HasTag("papermill-error-cell-tag")
	})
	return &rest
}

// keepWidgetsOf removes the saved models that no output of the cells needs.
func (nb *Notebook) keepWidgetsOf(cells []*Cell) {
	var shown []string
	for _, cell := range cells {
		for _, output := range cell.Outputs {
			shown = append(shown, modelsNamedIn(output.Data[WidgetViewMIME])...)
		}
	}
	if shown == nil {
		delete(nb.Metadata, "widgets")
		return
	}
	var widgets map[string]Object
	var models Object
	if json.Unmarshal(nb.Metadata["widgets"], &widgets) != nil || json.Unmarshal(widgets[widgetStateMIME]["state"], &models) != nil {
		return // There is no state, or it has a layout that is not known here.
	}
	needed := reachableModels(models, shown)
	maps.DeleteFunc(models, func(id string, _ json.RawMessage) bool { return !needed[id] })
	put(widgets[widgetStateMIME], "state", models)
	put(nb.Metadata, "widgets", widgets)
}

// reachableModels returns the ids of the given models and of all that they depend on.
func reachableModels(models Object, ids []string) map[string]bool {
	// A link names the two models that it keeps equal, and nothing names the link.
	links := map[string][]string{}
	for id, model := range models {
		var class struct {
			Name string `json:"model_name"`
		}
		if json.Unmarshal(model, &class) == nil && (class.Name == "LinkModel" || class.Name == "DirectionalLinkModel") {
			for _, end := range modelsNamedIn(model) {
				links[end] = append(links[end], id)
			}
		}
	}
	reached := map[string]bool{}
	for i := 0; i < len(ids); i++ { // The list grows.
		if id := ids[i]; !reached[id] {
			reached[id] = true
			ids = append(append(ids, modelsNamedIn(models[id])...), links[id]...)
		}
	}
	return reached
}

// modelReference matches the id of a model in another's state, and in a view.
var modelReference = regexp.MustCompile(`(?:"IPY_MODEL_|"model_id"\s*:\s*")([^"]+)"`)

func modelsNamedIn(raw json.RawMessage) (ids []string) {
	for _, match := range modelReference.FindAllSubmatch(raw, -1) {
		ids = append(ids, string(match[1]))
	}
	return ids
}
