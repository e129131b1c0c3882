// The output of a panel in JupyterLab.

import type { NotebookPanel } from "@jupyterlab/notebook";
import type { IRenderMime, IRenderMimeRegistry } from "@jupyterlab/rendermime";
import type * as Lumino from "@lumino/widgets";
import { type Forms, formsOf, type Link, readFrame, readLink } from "./frame";
import { ask, GONE } from "./notebook";
import { PanelView } from "./view";

export interface Surroundings {
  lumino: typeof Lumino;
  rendermime: IRenderMimeRegistry;
  notebookOf(output: IRenderMime.IMimeModel): NotebookPanel | undefined;
}

/** Returns the class of renderers, whose base is known only once JupyterLab has shared its modules. */
export function rendererClass({ lumino, rendermime, notebookOf }: Surroundings): new () => IRenderMime.IRenderer {
  return class extends lumino.Panel implements IRenderMime.IRenderer {
    private readonly view = new PanelView({
      send: async (change) => (this.notebook && this.link ? ask(this.notebook, { ...change, ...this.link }) : GONE),
      followsPointer: true,
    });
    private readonly others = new lumino.Panel();
    private notebook?: NotebookPanel;
    private link: Link | null = null;
    private latest?: IRenderMime.IMimeModel;
    private rendered = "";

    constructor() {
      super();
      this.addWidget(new lumino.Widget({ node: this.view.node }));
      this.addWidget(this.others);
      this.others.addClass("metrolab-others");
    }

    async renderModel(output: IRenderMime.IMimeModel): Promise<void> {
      this.latest = output;
      if (!this.notebook) {
        await Promise.resolve(); // A second view of a notebook renders before it is tracked.
        this.join(notebookOf(this.latest));
      }
      const { data, metadata, trusted } = this.latest;
      const previous = this.link?.display;
      this.link = readLink(metadata);
      // Outside a notebook, as in a console, the standard widgets stand above the plain forms.
      const frame = this.notebook && readFrame(data, metadata);
      this.view.node.hidden = !frame;
      if (frame) {
        this.view.show(frame);
        if (!this.link || this.link.display !== previous) {
          this.view.check();
        }
      }
      await this.renderOthers(frame ? frame.others : [formsOf(data, metadata)], trusted);
    }

    private join(notebook?: NotebookPanel): void {
      if (!notebook || this.notebook || this.isDisposed) {
        return;
      }
      this.notebook = notebook;
      const { kernelChanged, statusChanged, connectionStatusChanged } = notebook.sessionContext;
      kernelChanged.connect(() => this.view.check(), this);
      connectionStatusChanged.connect((_, status) => status === "connected" && this.view.check(), this);
      statusChanged.connect((_, status) => /restarting|dead/.test(status) && this.view.lose(), this);
    }

    /** Leaves all but the picture to JupyterLab's own renderers, which know what an untrusted output may do. */
    private async renderOthers(others: Forms[], trusted: boolean): Promise<void> {
      const content = JSON.stringify([others, trusted]);
      if (content === this.rendered) {
        return;
      }
      this.rendered = content;
      const registry = this.notebook?.content.rendermime ?? rendermime;
      const widgets = await Promise.all(
        others.flatMap(({ data, metadata }) => {
          const mime = registry.preferredMimeType(data, trusted ? "any" : "ensure");
          const renderer = mime ? registry.createRenderer(mime) : null;
          return renderer?.renderModel(registry.createModel({ data, metadata, trusted })).then(() => renderer) ?? [];
        }),
      );
      const current = content === this.rendered && !this.isDisposed;
      for (const widget of current ? [...this.others.widgets] : widgets) {
        widget.dispose();
      }
      for (const widget of current ? widgets : []) {
        this.others.addWidget(widget);
      }
    }

    override dispose(): void {
      this.view.dispose();
      super.dispose();
    }
  };
}
