// One plot of a picture, as the pointer and the keyboard work on it.

import { element } from "./dom";
import type { Look, Point, Range, Region, Span } from "./frame";
import { clamp, format, roundValueAt, valueAt } from "./numbers";

/** The pixels that the pointer must travel for a press to be a drag. */
const DRAG = 5;
const DEGREES_PER_PIXEL = 0.5;

const arrows: Partial<Record<string, Place>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Fractions of a plot's width and height, from its lower left corner. */
type Place = [number, number];

export interface PlotHost {
  /** Says where the user points, in words too, or that it is nowhere. */
  point(at: Point | null, coordinates: string): void;
  click(at: Point): void;
  /** Returns the look that was last asked for. */
  lookOf(key: string): Look | undefined;
  look(key: string, look: Look | null): void;
}

interface Press {
  from: Place;
  region: Region;
  dragging: boolean;
}

export class Plot {
  private readonly cross = element("div", "cross");
  private readonly band = element("div", "band");
  readonly node = element("div", "plot", this.cross, this.band);
  private cursor: Place = [0.5, 0.5];
  private pointing = false;
  private press: Press | null = null;
  private movable = false;

  constructor(
    private readonly index: number,
    private region: Region,
    private readonly host: PlotHost,
  ) {
    const { node } = this;
    node.tabIndex = 0;
    node.role = "application";
    this.band.hidden = true;
    node.addEventListener("pointerdown", (event) => this.down(event));
    node.addEventListener("pointermove", (event) => this.move(event));
    node.addEventListener("pointerup", (event) => this.up(event));
    node.addEventListener("pointercancel", () => this.release());
    node.addEventListener("pointerleave", () => this.leave());
    node.addEventListener("keydown", (event) => this.key(event));
    node.addEventListener("focus", () => {
      node.classList.add("metrolab-keys");
      this.pointAt(this.cursor);
    });
    node.addEventListener("blur", () => this.leave());
  }

  /** Lays the plot over a picture of the given size. It can be zoomed or turned only if it is movable. */
  show(region: Region, width: number, height: number, movable: boolean): void {
    this.region = region;
    this.movable = movable;
    cover(this.node, region.left / width, region.top / height, region.width / width, region.height / height);
    this.node.classList.toggle("metrolab-surface", region.surface);
    this.node.ariaLabel = region.surface
      ? "Surface. The arrow keys turn it, and 0 turns it back."
      : "Plot. The arrow keys move the pointer, Enter clicks, plus and minus zoom, and 0 shows all.";
  }

  /** Reads the place of the pointer again, for a new picture. */
  refresh(): void {
    if (this.pointing) {
      this.pointAt(this.cursor);
    }
  }

  private placeOf(event: PointerEvent): Place {
    const box = this.node.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  }

  private pointOf([across, up]: Place): Point {
    const { x, y, width, height } = this.region;
    return { region: this.index, x: roundValueAt(x, across, width), y: roundValueAt(y, up, height) };
  }

  private pointAt(place: Place): void {
    this.cursor = inside(place);
    this.pointing = true;
    const { x, y, surface } = this.region;
    if (surface) {
      this.host.point(null, "");
      return;
    }
    cover(this.cross, this.cursor[0], 1 - this.cursor[1], 0, 0);
    const at = this.pointOf(this.cursor);
    const across = x.hidden ? "" : `${x.label || "x"} = ${format(at.x)}, `;
    this.host.point(at, `${across}${y.label || "y"} = ${format(at.y)}`);
  }

  private leave(): void {
    if (this.pointing) {
      this.pointing = false;
      this.host.point(null, "");
    }
  }

  private down(event: PointerEvent): void {
    if (event.button !== 0) {
      return;
    }
    event.preventDefault(); // The notebook would select text or cells.
    this.pointAt(this.placeOf(event));
    this.node.focus({ preventScroll: true });
    this.node.classList.remove("metrolab-keys");
    this.node.setPointerCapture(event.pointerId);
    this.press = { from: this.cursor, region: this.region, dragging: false };
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    const place = this.placeOf(event);
    this.node.classList.remove("metrolab-keys");
    this.pointAt(place);
    if (!press || !this.movable) {
      return;
    }
    const [right, up] = this.pixels(press.from, place);
    press.dragging ||= Math.hypot(right, up) >= DRAG;
    if (!press.dragging) {
      return;
    }
    if (press.region.surface) {
      this.turn(press.region, right * DEGREES_PER_PIXEL, up * DEGREES_PER_PIXEL);
    } else if (event.shiftKey) {
      this.pan(press.region, [press.from[0] - place[0], press.from[1] - place[1]]);
    } else {
      const [[left, right], [bottom, top]] = this.selection(press.from);
      cover(this.band, left, 1 - top, right - left, top - bottom);
    }
    this.band.hidden = press.region.surface || event.shiftKey;
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (press && !this.band.hidden) {
      this.zoom(this.region, ...this.selection(press.from));
    } else if (press && !press.dragging && !press.region.surface) {
      this.host.click(this.pointOf(inside(this.placeOf(event))));
    }
    this.release();
  }

  private release(): void {
    this.press = null;
    this.band.hidden = true;
  }

  private pixels(from: Place, to: Place): Place {
    return [(to[0] - from[0]) * this.node.clientWidth, (to[1] - from[1]) * this.node.clientHeight];
  }

  /** Returns the fractions of each axis that a drag has covered. One that it has hardly moved along stays whole. */
  private selection(from: Place): [Range, Range] {
    const moved = this.pixels(from, this.cursor);
    const along = (axis: 0 | 1): Range =>
      Math.abs(moved[axis]) < DRAG ? [0, 1] : ordered(from[axis], this.cursor[axis]);
    return [along(0), along(1)];
  }

  private zoom(region: Region, across: Range, up: Range): void {
    const before = this.host.lookOf(region.key);
    const part = (axis: Span, [from, to]: Range, kept?: Range): Range | undefined => {
      const range = ordered(valueAt(axis, from), valueAt(axis, to));
      return (from === 0 && to === 1) || !range.every(Number.isFinite) ? kept : range;
    };
    this.host.look(region.key, { x: part(region.x, across, before?.x), y: part(region.y, up, before?.y) });
  }

  private pan(region: Region, [right, up]: Place): void {
    if (this.host.lookOf(region.key)) {
      this.zoom(region, [right, 1 + right], [up, 1 + up]);
    }
  }

  /** Turns a surface so that its near side follows the pointer. */
  private turn(from: { azimuth?: number; elevation?: number }, right: number, up: number): void {
    const azimuth = Math.round((from.azimuth ?? 0) - right) % 360;
    const elevation = clamp(Math.round((from.elevation ?? 0) - up), 0, 90);
    this.host.look(this.region.key, { turned: true, azimuth, elevation });
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const { region, cursor } = this;
    const arrow = arrows[event.key];
    const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    if (arrow) {
      this.step(arrow, event.shiftKey ? 0.2 : 1);
    } else if (factor && !region.surface) {
      const about = (at: number): Range => [at * (1 - factor), at + (1 - at) * factor];
      this.zoom(region, about(cursor[0]), about(cursor[1]));
    } else if (event.key === "0") {
      this.host.look(region.key, null);
    } else if (event.key === "Enter" && !event.shiftKey && !region.surface) {
      this.host.click(this.pointOf(cursor));
    } else {
      return;
    }
    this.node.classList.add("metrolab-keys");
    event.preventDefault();
  }

  /** Does what an arrow key does. At the edge of a plot that is zoomed, it moves the plot. */
  private step([right, up]: Place, size: number): void {
    const { region, cursor } = this;
    if (region.surface) {
      const look = this.host.lookOf(region.key);
      this.turn(look?.turned ? look : region, 10 * size * right, 10 * size * up);
      return;
    }
    const next: Place = [cursor[0] + 0.025 * size * right, cursor[1] + 0.025 * size * up];
    if (next.some((fraction) => Math.abs(fraction - 0.5) > 0.5 + 1e-9)) {
      this.pan(region, [0.1 * right, 0.1 * up]);
    }
    this.pointAt(next);
  }
}

const inside = ([across, up]: Place): Place => [clamp(across, 0, 1), clamp(up, 0, 1)];
const ordered = (a: number, b: number): Range => [Math.min(a, b), Math.max(a, b)];

/** Places a node, by fractions of its parent from the top left. */
function cover(node: HTMLElement, ...box: [left: number, top: number, width: number, height: number]): void {
  const [left, top, width, height] = box.map((fraction) => `${100 * fraction}%`);
  Object.assign(node.style, { left, top, width, height });
}
