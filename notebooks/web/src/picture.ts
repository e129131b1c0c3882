// The picture of a frame, with its plots over it and the values at the pointer beneath.

import { arrange, element } from "./dom";
import type { Change, Frame, Look, Point } from "./frame";
import { Plot, type PlotHost } from "./plot";

/** How long, in milliseconds, the last reading stands while the next is on its way. */
const PATIENCE = 150;

export class Picture implements PlotHost {
  private readonly image = element("img");
  private readonly canvas = element("div", "picture", this.image);
  private readonly readout = element("output", "readout");
  readonly node = element("div", "", this.canvas, this.readout);
  private plots: Plot[] = [];
  private frame: Frame | null = null;
  private looks = new Map<string, Look | null>();
  private live = false;
  private readonly coordinates = new WeakMap<Point, string>();
  private pointed: Point | null = null;
  private timer = 0;

  constructor(private readonly send: (change: Change) => void) {
    this.image.draggable = false;
  }

  /**
   * Shows a frame. Only if it is live does anything answer the pointer.
   * While it is outdated, a newer zoom or turn has been asked for.
   */
  show(frame: Frame, live: boolean, outdated: boolean): void {
    const { picture } = frame;
    const fresh = picture?.source !== this.frame?.picture?.source || live !== this.live;
    [this.frame, this.live] = [frame, live];
    if (!outdated) {
      this.looks = new Map(Object.entries(frame.state.looks));
    }
    this.node.hidden = !picture;
    if (!picture) {
      return;
    }
    if (fresh) {
      this.image.src = picture.source;
    }
    this.image.alt = picture.description;
    this.image.style.width = picture.width > 0 ? `${picture.width}px` : "";
    this.image.style.aspectRatio = picture.width > 0 ? `${picture.width} / ${picture.height}` : "";
    this.canvas.classList.toggle("metrolab-live", live);
    this.plots = frame.regions.map((region, i) => {
      const plot = this.plots[i] ?? new Plot(i, region, this);
      plot.show(region, picture.width, picture.height, live);
      return plot;
    });
    arrange(this.canvas, [this.image, ...this.plots.map((plot) => plot.node)]);
    this.readout.hidden = this.plots.length === 0;
    this.readout.dataset.hint = live ? hint(frame) : "";
    if (fresh) {
      for (const plot of this.plots) {
        plot.refresh();
      }
    }
  }

  /** Shows the values that were found at a point. */
  read(at: Point, reading: string): void {
    if (this.pointed) {
      this.readout.value = [this.coordinates.get(at), reading].filter(Boolean).join(", ");
    }
    if (at === this.pointed) {
      window.clearTimeout(this.timer);
    }
  }

  point(at: Point | null, coordinates: string): void {
    window.clearTimeout(this.timer);
    if (!at || !this.live || !this.pointed) {
      this.readout.value = coordinates;
    }
    this.pointed = at;
    if (at && this.live) {
      this.coordinates.set(at, coordinates);
      this.timer = window.setTimeout(() => this.read(at, ""), PATIENCE);
      this.send({ read: at });
    }
  }

  click(at: Point): void {
    if (this.live && this.frame?.clickable) {
      this.send({ click: at });
    }
  }

  lookOf(key: string): Look | undefined {
    return this.looks.get(key) ?? undefined;
  }

  look(key: string, look: Look | null): void {
    if (this.live) {
      this.looks.set(key, look);
      this.send({ looks: { [key]: look } });
    }
  }
}

function hint({ regions, clickable }: Frame): string {
  return [
    regions.some((region) => region.surface) && "Drag the surface to turn it.",
    regions.some((region) => !region.surface) && "Point to read values. Drag to zoom.",
    clickable && "Click to choose.",
  ]
    .filter(Boolean)
    .join(" ");
}
