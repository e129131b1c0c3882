// From places on the screen to round numbers, and back.

import type { Control, Span } from "./frame";

type Scale = Pick<Span, "min" | "max" | "log">;

export const clamp = (v: number, lo: number, hi: number): number => Math.min(Math.max(v, lo), hi);

export const isWhole = ({ kind }: Control): boolean => kind === "int" || kind === "play";

/** Rounds v to the largest power of ten that is no more than step. */
export function roundTo(v: number, step: number): number {
  const unit = 10 ** Math.floor(Math.log10(step) + 1e-9);
  return unit > 0 ? Number((Math.round(v / unit) * unit).toPrecision(15)) : v;
}

/** Writes all the digits of a number that could have been typed, and the first six of any other. */
export function format(v: number): string {
  const shown = Number.isInteger(v) || Number(v.toPrecision(12)) === v ? v : Number(v.toPrecision(6));
  const size = Math.abs(shown);
  return size !== 0 && (size < 1e-4 || size >= 1e16) ? shown.toExponential() : String(shown);
}

/** Returns the value at a fraction of an axis, which may lie beyond its ends. */
export function valueAt(axis: Scale, fraction: number): number {
  const mix = (lo: number, hi: number): number => lo * (1 - fraction) + hi * fraction;
  return axis.log ? Math.exp(mix(Math.log(axis.min), Math.log(axis.max))) : mix(axis.min, axis.max);
}

/** Is valueAt, with no more digits than it takes to tell so many steps of the axis apart. */
export function roundValueAt(axis: Scale, fraction: number, steps: number): number {
  const v = valueAt(axis, fraction);
  const step = Math.abs(valueAt(axis, fraction + 1 / steps) - v);
  return roundTo(v, axis.log ? Math.min(step, v) : step);
}

/** Of a slider that holds more than whole numbers. */
const STEPS = 200;

/** How the thumb of a slider, whose positions are whole numbers, stands for a value. */
export interface Track {
  min: number;
  max: number;
  value(position: number): number;
  position(value: number): number;
}

/** Returns the track of a slider. If there are stops, in rising order, it offers only those. */
export function trackOf(control: Control, stops?: number[]): Track {
  const { min, max, kind } = control;
  if (stops) {
    return {
      min: 0,
      max: stops.length - 1,
      value: (position) => stops[position] ?? min,
      position: (value) => stops.findLastIndex((stop) => stop <= value),
    };
  }
  if (isWhole(control)) {
    return { min, max, value: (position) => position, position: (value) => value };
  }
  const scale = { min, max, log: kind === "log" };
  const place = scale.log ? Math.log : (value: number) => value;
  return {
    min: 0,
    max: STEPS,
    value: (at) => (at <= 0 ? min : at >= STEPS ? max : clamp(roundValueAt(scale, at / STEPS, STEPS), min, max)),
    position: (value) => Math.round(STEPS * ((place(value) - place(min)) / (place(max) - place(min)))) || 0,
  };
}
