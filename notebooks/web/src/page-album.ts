// The frames that were drawn for a panel of an exported page, and the way from one to another.

import { type Control, type Frame, idOf, type Key, MIME, type Picture, readFrame, type Setting } from "./frame";

/** The albumData of package page. */
export interface AlbumData {
  frames: { frame: unknown; picture?: Omit<Picture, "source"> & { source: number }; markup: number }[];
  contents: string[];
}

export interface Drawn extends Frame {
  /** The notes, and a value that is no picture. */
  markup: string;
}

const find = (frame: Frame, key: Key): Control | undefined =>
  frame.controls.find(({ kind, name }) => kind === key.kind && name === key.name);

const sameRange = (a: Control, b: Control): boolean =>
  a.min === b.min && a.max === b.max && a.options.every((option, i) => option === b.options[i]);

/** Returns the controls of one frame, but for one, that have another value in the next though its range allows theirs. */
export function displaced(from: Frame, to: Frame, but: Key): Control[] {
  return from.controls.filter((was) => {
    const is = idOf(was) !== idOf(but) && find(to, was);
    if (is && was.kind === "dropdown") {
      const option = was.options[was.value] ?? "";
      return is.options.includes(option) && is.options[is.value] !== option;
    }
    return is && is.value !== Math.min(Math.max(was.value, is.min), is.max);
  });
}

/** Returns the first of the items whose cost is least. Costs are compared number by number. */
function cheapest<T>(items: T[], cost: (item: T) => number[]): T | undefined {
  let best: { item: T; cost: number[] } | undefined;
  for (const item of items) {
    const own = cost(item);
    if (!best || (own.map((part, i) => part - (best?.cost[i] ?? 0)).find(Boolean) ?? 0) < 0) {
      best = { item, cost: own };
    }
  }
  return best?.item;
}

export class Album {
  /** The saved frame is the first. */
  readonly frames: Drawn[];

  constructor({ frames, contents }: AlbumData) {
    this.frames = frames.flatMap(({ frame, picture, markup }, i) => {
      const read = readFrame({ [MIME]: frame }, {});
      if (!read) {
        return [];
      }
      return {
        ...read,
        // The view offers Reset, which leads to the saved frame, wherever there are settings.
        state: { ...read.state, settings: i > 0 ? read.controls : [], looks: {} },
        picture: picture ? { ...picture, source: contents[picture.source] ?? "" } : null,
        markup: contents[markup] ?? "",
      };
    });
  }

  /** Returns the values to which a control of a frame can move, in rising order. */
  stops(from: Drawn, key: Key): number[] {
    return [...new Set(this.reach(from, key).map(({ value }) => value))].sort((a, b) => a - b);
  }

  /** Returns the frame that is nearest to a setting, and then moves the other controls least. */
  move(from: Drawn, setting: Setting): Drawn {
    const best = cheapest(this.reach(from, setting), ({ frame, value }) => {
      const others = displaced(from, frame, setting);
      const distance = (c: Control) => Math.abs((find(frame, c)?.value ?? 0) - c.value) / (c.max - c.min);
      return [
        Math.abs(value - setting.value),
        others.filter(isList).length,
        others.length,
        others.reduce((sum, c) => sum + distance(c), 0),
      ];
    });
    return best?.frame ?? from;
  }

  /**
   * Returns the frames to which a control leads, with its value in each. A slider keeps to those that
   * displace no other control, if it can move among them, so that nothing jumps during a drag.
   */
  private reach(from: Drawn, key: Key): { frame: Drawn; value: number }[] {
    const control = find(from, key);
    if (!control) {
      return [];
    }
    const all = this.frames.flatMap((frame) => {
      const there = find(frame, key);
      return there && sameRange(control, there) ? { frame, value: there.value } : [];
    });
    const line = isList(control) ? [] : all.filter(({ frame }) => displaced(from, frame, key).length === 0);
    return line.some(({ value }) => value !== control.value) ? line : all;
  }
}

const isList = ({ kind }: Key): boolean => kind === "dropdown" || kind === "checkbox";
