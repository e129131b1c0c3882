// The extension for JupyterLab and Notebook 7. It takes their modules from the scope that they share, and bundles none.

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from "@jupyterlab/application";
import type * as Notebooks from "@jupyterlab/notebook";
import type * as Rendermime from "@jupyterlab/rendermime";
import type * as Lumino from "@lumino/widgets";
import { addStyle } from "./dom";
import { MIME } from "./frame";
import { follow, forget, outputsIn, prepare, retireWidgets, unlinkCopies } from "./notebook";
import { rendererClass } from "./renderer";

const NAME = "metrolab";

/** The versions of each shared module, by its name. */
type Scope = Partial<Record<string, Record<string, { get(): Promise<() => unknown> }>>>;

interface Container {
  init(scope: Scope): void;
  get(): Promise<() => { __esModule: true; default: JupyterFrontEndPlugin<void> }>;
}

declare global {
  interface Window {
    _JUPYTERLAB?: Record<string, Container>;
  }
}

async function shared<Module>(scope: Scope, name: string): Promise<Module> {
  const [version] = Object.values(scope[name] ?? {});
  if (!version) {
    throw new Error(`metrolab's controls need ${name}, which this front end does not share`);
  }
  return (await version.get())() as Module;
}

/** Keeps plain keys within a panel from the notebook, where they would move, change or cut cells. */
function guardKeys(event: KeyboardEvent): void {
  const forNotebook =
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.key === "Escape" ||
    (event.key === "Enter" && event.shiftKey);
  if (event.target instanceof Element && event.target.closest(".metrolab-panel")) {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !forNotebook);
  }
}

async function plugin(scope: Scope): Promise<JupyterFrontEndPlugin<void>> {
  const [{ INotebookTracker, NotebookActions }, { IRenderMimeRegistry }, lumino] = await Promise.all([
    shared<typeof Notebooks>(scope, "@jupyterlab/notebook"),
    shared<typeof Rendermime>(scope, "@jupyterlab/rendermime"),
    shared<typeof Lumino>(scope, "@lumino/widgets"),
  ]);

  function activate(
    app: JupyterFrontEnd,
    rendermime: Rendermime.IRenderMimeRegistry,
    tracker: Notebooks.INotebookTracker,
  ) {
    if (Number.parseInt(app.version, 10) < 4) {
      return; // JupyterLab 3 keeps the standard widgets.
    }
    addStyle();
    window.addEventListener("keydown", guardKeys, true);
    const Renderer = rendererClass({
      lumino,
      rendermime,
      notebookOf: (output) => tracker.find((notebook) => outputsIn(notebook).some((own) => own === output)),
    });
    // It is safe in an untrusted notebook, since it treats a frame as data.
    rendermime.addFactory({ mimeTypes: [MIME], safe: true, createRenderer: () => new Renderer() }, 0);

    const watch = (notebook: Notebooks.NotebookPanel): void => {
      notebook.sessionContext.iopubMessage.connect((_, message) => follow(notebook, message), notebook);
      void notebook.context.ready.then(() => {
        retireWidgets(notebook);
        notebook.model?.cells.changed.connect((_, { type, newValues }) => {
          for (const cell of type === "add" ? newValues : []) {
            queueMicrotask(() => unlinkCopies(notebook, cell)); // A cell that moves has left its old place by then.
          }
        }, notebook);
      });
    };
    tracker.forEach(watch);
    tracker.widgetAdded.connect((_, notebook) => watch(notebook));
    NotebookActions.executed.connect((_, { cell, success }) => success && forget(cell.model));
    NotebookActions.outputCleared?.connect((_, { cell }) => forget(cell.model)); // JupyterLab 4.0 has no such signal.
    NotebookActions.executionScheduled.connect((_, { notebook: content, cell }) => {
      const notebook = tracker.find((candidate) => candidate.content === content);
      if (notebook) {
        prepare(notebook, cell.model);
      }
    });
  }

  return {
    id: `${NAME}:panels`,
    description: "Shows the controls of the metrolab kernel.",
    autoStart: true,
    requires: [IRenderMimeRegistry, INotebookTracker],
    activate,
  };
}

let sharedScope: Scope = {};
window._JUPYTERLAB ??= {};
window._JUPYTERLAB[NAME] = {
  init(scope) {
    sharedScope = scope;
  },
  async get() {
    const made = await plugin(sharedScope);
    return () => ({ __esModule: true, default: made });
  },
};
