// The types of package panel, and their reading. A saved notebook may hold anything, so all of it is checked.

export const MIME = "application/vnd.metrolab.panel+json";
const VERSION = 1;

const kinds = ["slider", "log", "int", "play", "dropdown", "checkbox", "number"] as const;

export interface Key {
  kind: (typeof kinds)[number];
  name: string;
}

export interface Control extends Key {
  min: number;
  max: number;
  value: number;
  options: string[];
}

export interface Setting extends Key {
  value: number;
  start?: number;
  option?: string;
}

export type Range = [number, number];

export interface Look {
  x?: Range;
  y?: Range;
  turned?: boolean;
  azimuth?: number;
  elevation?: number;
}

export interface State {
  place: { index: number; first: string; repeat: number };
  settings: Setting[];
  looks: Record<string, Look>;
}

export interface Span {
  label: string;
  min: number;
  max: number;
  log: boolean;
  hidden: boolean;
}

export interface Region {
  key: string;
  left: number;
  top: number;
  width: number;
  height: number;
  x: Span;
  y: Span;
  surface: boolean;
  azimuth: number;
  elevation: number;
}

export interface Picture {
  source: string;
  description: string;
  /** The size in CSS pixels, or 0 if the picture's own is meant. */
  width: number;
  height: number;
}

/** One value in several forms, and the sizes of those that are pictures, by MIME type. */
export interface Forms {
  data: Record<string, string>;
  metadata: Record<string, { width: number; height: number }>;
}

export interface Frame {
  controls: Control[];
  caption: string;
  stale: boolean;
  /** The message with which the latest call failed, or "". */
  failure: string;
  state: State;
  picture: Picture | null;
  regions: Region[];
  clickable: boolean;
  /** The value, unless it is the picture, and then the notes. */
  others: Forms[];
}

export interface Link {
  display: string;
  serial: number;
}

export interface Point {
  region: number;
  x: number;
  y: number;
}

/** What a request asks of a panel. */
export interface Change {
  reset?: boolean;
  settings?: Setting[];
  click?: Point;
  looks?: Record<string, Look | null>;
  read?: Point;
}

export interface Answer {
  gone: boolean;
  reading: string;
  /** The name of a play button that is to run. */
  play?: string;
}

export const idOf = (key: Key): string => `${key.kind} ${key.name}`;

type Fields = Partial<Record<string, unknown>>;

const fields = (v: unknown): Fields => (typeof v === "object" && v !== null ? (v as Fields) : {});
const list = (v: unknown): unknown[] => (Array.isArray(v) ? v : []);
const number = (v: unknown): number => (typeof v === "number" && Number.isFinite(v) ? v : 0);
const count = (v: unknown): number => (Number.isSafeInteger(v) ? number(v) : 0);

/** Reads text, which a notebook may hold as a list of lines. */
export function text(v: unknown): string {
  return typeof v === "string"
    ? v
    : list(v)
        .filter((line) => typeof line === "string")
        .join("");
}

/** Reads a list of things that belong to controls, less those of an unknown kind. */
function keyed<T>(v: unknown, read: (f: Fields) => T): (Key & T)[] {
  return list(v)
    .map(fields)
    .flatMap((f) => {
      const kind = kinds.find((known) => known === f.kind);
      return kind ? [{ kind, name: text(f.name), ...read(f) }] : [];
    });
}

function span(v: unknown): Span {
  const f = fields(v);
  return {
    label: text(f.label),
    min: number(f.min),
    max: number(f.max),
    log: f.log === true,
    hidden: f.hidden === true,
  };
}

function region(v: unknown): Region {
  const f = fields(v);
  return {
    key: text(f.key),
    left: number(f.left),
    top: number(f.top),
    width: number(f.width),
    height: number(f.height),
    x: span(f.x),
    y: span(f.y),
    surface: f.surface === true,
    azimuth: number(f.azimuth),
    elevation: number(f.elevation),
  };
}

function look(v: unknown): Look {
  const f = fields(v);
  const range = (r: unknown): Range => [number(list(r)[0]), number(list(r)[1])];
  return {
    x: range(f.x),
    y: range(f.y),
    turned: f.turned === true,
    azimuth: number(f.azimuth),
    elevation: number(f.elevation),
  };
}

function state(v: unknown): State {
  const { place, settings, looks } = fields(v);
  const { index, first, repeat } = fields(place);
  return {
    place: { index: count(index), first: text(first), repeat: count(repeat) },
    settings: keyed(settings, (f) => ({ value: number(f.value), start: number(f.start), option: text(f.option) })),
    looks: Object.fromEntries(Object.entries(fields(looks)).map(([key, value]) => [key, look(value)])),
  };
}

function picture(data: Fields, metadata: Fields, value: Fields): Picture | null {
  const mime = ["image/png", "image/gif"].find((type) => type in data);
  if (!mime) {
    return null;
  }
  const size = fields(metadata[mime]);
  return {
    source: `data:${mime};base64,${text(data[mime])}`,
    description: text(fields(value.data)["text/plain"]),
    width: number(size.width),
    height: number(size.height),
  };
}

/** Returns the forms of a bundle that are text or pictures. */
export function formsOf(data: unknown, metadata: unknown): Forms {
  const forms: Forms = { data: {}, metadata: {} };
  for (const [mime, form] of Object.entries(fields(data)).filter(([type]) => /^(text|image)\//.test(type))) {
    const { width, height } = fields(fields(metadata)[mime]);
    forms.data[mime] = text(form);
    if (number(width) > 0) {
      forms.metadata[mime] = { width: number(width), height: number(height) };
    }
  }
  return forms;
}

function output(f: Fields): Forms {
  const printed = (name: string, lines: string) => ({
    data: { [`application/vnd.jupyter.${name}`]: lines },
    metadata: {},
  });
  switch (f.output_type) {
    case "stream":
      return printed(f.name === "stderr" ? "stderr" : "stdout", text(f.text));
    case "error":
      return printed("stderr", list(f.traceback).map(text).join("\n"));
    default:
      return formsOf(f.data, f.metadata);
  }
}

/** Returns the frame that an output holds, or null if it has none in a format that is known here. */
export function readFrame(data: unknown, metadata: unknown): Frame | null {
  const f = fields(fields(data)[MIME]);
  if (f.version !== VERSION) {
    return null;
  }
  const notes = list(f.notes).map(fields);
  const shown = picture(fields(data), fields(metadata), fields(f.value));
  return {
    controls: keyed(f.controls, (c) => ({
      min: number(c.min),
      max: number(c.max),
      value: number(c.value),
      options: list(c.options).map(text),
    })),
    caption: text(f.caption),
    stale: f.stale === true,
    failure: text(notes.findLast((note) => note.output_type === "error")?.evalue),
    state: state(f.state),
    picture: shown,
    regions: list(f.regions).map(region),
    clickable: f.clickable === true,
    others: (f.value && !shown ? [fields(f.value), ...notes] : notes).map(output),
  };
}

/** Returns what ties an output to the running kernel, if anything does. */
export function readLink(metadata: unknown): Link | null {
  const f = fields(fields(metadata).metrolab);
  return text(f.display) ? { display: text(f.display), serial: number(f.serial) } : null;
}

export function readAnswer(data: unknown): Answer {
  return { gone: fields(data).gone === true, reading: text(fields(data).reading), play: text(fields(data).play) };
}
