"use strict";
(() => {
  // src/style.css
  var style_default = `/* The colours are those of JupyterLab's theme, and elsewhere the browser's. */
.metrolab-panel {
  --accent: var(--jp-brand-color1, #1976d2);
  --faint: var(--jp-ui-font-color2, GrayText);
  --edge: var(--jp-border-color1, #bdbdbd);
  color: var(--jp-ui-font-color1, inherit);
  font: var(--jp-ui-font-size1, 13px) / 1.5 var(--jp-ui-font-family, system-ui, sans-serif);
}

.metrolab-panel[hidden],
.metrolab-panel div[hidden],
.metrolab-panel output[hidden] {
  display: none;
}

.metrolab-panel fieldset {
  display: flex;
  align-items: flex-start;
  gap: 16px;
  box-sizing: border-box;
  min-width: 0;
  max-width: 60rem;
  margin: 0;
  padding: 2px;
  border: 0;
}

.metrolab-controls {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  gap: 4px 20px;
  min-width: 0;
}

.metrolab-buttons,
.metrolab-control,
.metrolab-control label {
  display: flex;
  align-items: center;
  gap: 6px;
  min-height: 26px;
  white-space: nowrap;
}

.metrolab-control input {
  margin: 0;
  accent-color: var(--accent);
}

.metrolab-control input[type="range"] {
  width: 150px;
}

.metrolab-panel :is(button, select, .metrolab-number) {
  box-sizing: border-box;
  height: 24px;
  padding: 0 6px;
  border: 1px solid var(--edge);
  border-radius: 3px;
  background: var(--jp-layout-color1, Canvas);
  color: inherit;
  font: inherit;
}

/* These keep their room, so that nothing moves under the pointer when they appear. */
.metrolab-buttons button:disabled {
  visibility: hidden;
}

.metrolab-panel button:enabled {
  cursor: pointer;
}

.metrolab-panel button:enabled:hover {
  background: var(--jp-layout-color2, ButtonFace);
}

.metrolab-play {
  width: 4.2em;
}

.metrolab-panel :is(select, .metrolab-play, .metrolab-number):disabled {
  border-color: transparent;
  opacity: 1;
}

.metrolab-panel :focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: 0;
}

.metrolab-status,
.metrolab-readout {
  display: block;
  min-height: 1.5em;
  padding: 0 2px;
}

.metrolab-status {
  color: var(--faint);
}

.metrolab-failed .metrolab-status {
  color: var(--jp-error-color1, #d32f2f);
}

.metrolab-readout {
  font-variant-numeric: tabular-nums;
}

.metrolab-readout:empty::before {
  content: attr(data-hint);
  color: var(--faint);
}

.metrolab-picture {
  position: relative;
  width: fit-content;
  max-width: 100%;
  user-select: none;
}

.metrolab-panel .metrolab-picture img {
  display: block;
  max-width: 100%;
  margin: 0;
}

.metrolab-behind .metrolab-picture {
  opacity: 0.7;
}

.metrolab-plot,
.metrolab-band,
.metrolab-cross {
  position: absolute;
  box-sizing: border-box;
}

.metrolab-plot {
  overflow: hidden;
  cursor: crosshair;
}

.metrolab-live .metrolab-plot {
  touch-action: pinch-zoom;
}

.metrolab-live .metrolab-surface {
  cursor: grab;
}

/* Dark with a light edge, to show on any colour. */
.metrolab-band,
.metrolab-cross::before,
.metrolab-cross::after {
  box-shadow: 0 0 0 1px #fff;
  pointer-events: none;
}

.metrolab-band {
  border: 1px dashed #000;
  background: #fff3;
}

.metrolab-panel .metrolab-plot:not(.metrolab-keys) {
  outline: none;
}

.metrolab-keys:not(.metrolab-surface):focus {
  & .metrolab-cross::before,
  & .metrolab-cross::after {
    content: "";
    position: absolute;
    background: #000;
    transform: translate(-50%, -50%);
  }

  & .metrolab-cross::before {
    width: 21px;
    height: 1px;
  }

  & .metrolab-cross::after {
    width: 1px;
    height: 21px;
  }
}

.metrolab-others [class*="jp-RenderedText"] {
  padding-left: 2px;
}
`;

  // src/dom.ts
  function element(tag, name = "", ...children) {
    const node = document.createElement(tag);
    if (name) {
      node.className = `metrolab-${name}`;
    }
    node.append(...children);
    return node;
  }
  function button(name, label, press) {
    const node = element("button", name, label);
    node.type = "button";
    node.addEventListener("click", press);
    return node;
  }
  function arrange(parent, children) {
    for (const child of [...parent.children].filter((old) => !children.includes(old))) {
      child.remove();
    }
    children.forEach((child, i) => {
      if (parent.children[i] !== child) {
        parent.insertBefore(child, parent.children[i] ?? null);
      }
    });
  }
  function addStyle() {
    document.head.append(element("style", "", style_default));
  }

  // src/frame.ts
  var MIME = "application/vnd.metrolab.panel+json";
  var VERSION = 1;
  var kinds = ["slider", "log", "int", "play", "dropdown", "checkbox", "number"];
  var idOf = (key) => `${key.kind} ${key.name}`;
  var fields = (v) => typeof v === "object" && v !== null ? v : {};
  var list = (v) => Array.isArray(v) ? v : [];
  var number = (v) => typeof v === "number" && Number.isFinite(v) ? v : 0;
  var count = (v) => Number.isSafeInteger(v) ? number(v) : 0;
  function text(v) {
    return typeof v === "string" ? v : list(v).filter((line) => typeof line === "string").join("");
  }
  function keyed(v, read) {
    return list(v).map(fields).flatMap((f) => {
      const kind = kinds.find((known) => known === f.kind);
      return kind ? [{ kind, name: text(f.name), ...read(f) }] : [];
    });
  }
  function span(v) {
    const f = fields(v);
    return {
      label: text(f.label),
      min: number(f.min),
      max: number(f.max),
      log: f.log === true,
      hidden: f.hidden === true
    };
  }
  function region(v) {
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
      elevation: number(f.elevation)
    };
  }
  function look(v) {
    const f = fields(v);
    const range = (r) => [number(list(r)[0]), number(list(r)[1])];
    return {
      x: range(f.x),
      y: range(f.y),
      turned: f.turned === true,
      azimuth: number(f.azimuth),
      elevation: number(f.elevation)
    };
  }
  function state(v) {
    const { place, settings, looks: looks2 } = fields(v);
    const { index, first, repeat } = fields(place);
    return {
      place: { index: count(index), first: text(first), repeat: count(repeat) },
      settings: keyed(settings, (f) => ({ value: number(f.value), start: number(f.start), option: text(f.option) })),
      looks: Object.fromEntries(Object.entries(fields(looks2)).map(([key, value]) => [key, look(value)]))
    };
  }
  function picture(data, metadata, value) {
    const mime = ["image/png", "image/gif"].find((type) => type in data);
    if (!mime) {
      return null;
    }
    const size = fields(metadata[mime]);
    return {
      source: `data:${mime};base64,${text(data[mime])}`,
      description: text(fields(value.data)["text/plain"]),
      width: number(size.width),
      height: number(size.height)
    };
  }
  function formsOf(data, metadata) {
    const forms = { data: {}, metadata: {} };
    for (const [mime, form] of Object.entries(fields(data)).filter(([type]) => /^(text|image)\//.test(type))) {
      const { width, height } = fields(fields(metadata)[mime]);
      forms.data[mime] = text(form);
      if (number(width) > 0) {
        forms.metadata[mime] = { width: number(width), height: number(height) };
      }
    }
    return forms;
  }
  function output(f) {
    const printed = (name, lines) => ({
      data: { [`application/vnd.jupyter.${name}`]: lines },
      metadata: {}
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
  function readFrame(data, metadata) {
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
        options: list(c.options).map(text)
      })),
      caption: text(f.caption),
      stale: f.stale === true,
      failure: text(notes.findLast((note) => note.output_type === "error")?.evalue),
      state: state(f.state),
      picture: shown,
      regions: list(f.regions).map(region),
      clickable: f.clickable === true,
      others: (f.value && !shown ? [fields(f.value), ...notes] : notes).map(output)
    };
  }
  function readLink(metadata) {
    const f = fields(fields(metadata).metrolab);
    return text(f.display) ? { display: text(f.display), serial: number(f.serial) } : null;
  }
  function readAnswer(data) {
    return { gone: fields(data).gone === true, reading: text(fields(data).reading), play: text(fields(data).play) };
  }

  // src/notebook.ts
  var TARGET = "metrolab.panel";
  var WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
  var WIDGET_TEXT = /^(Run this cell in JupyterLab to move its controls|Controls: .*\(run this cell in JupyterLab)/;
  var GONE = { gone: true, reading: "" };
  function outputsOf(cell) {
    if (cell.type !== "code") {
      return [];
    }
    const { outputs } = cell;
    return Array.from({ length: outputs.length }, (_, i) => outputs.get(i));
  }
  function outputsIn(notebook) {
    return [...notebook.model?.cells ?? []].flatMap(outputsOf);
  }
  function kernelOf({ sessionContext }) {
    const kernel = sessionContext.session?.kernel;
    if (!kernel || kernel.isDisposed || kernel.status === "dead") {
      return null;
    }
    const command = sessionContext.specsManager.specs?.kernelspecs[kernel.name]?.argv ?? [];
    return [kernel.name, ...command].some((word) => word.includes("metrolab")) ? kernel : null;
  }
  async function ask(notebook, request) {
    let answer = GONE;
    try {
      const comm = kernelOf(notebook)?.createComm(TARGET);
      if (comm) {
        comm.onClose = (message) => {
          answer = readAnswer(message.content.data);
        };
        await comm.open(request).done;
      }
    } catch {
      return GONE;
    }
    return answer;
  }
  var lastStates = /* @__PURE__ */ new WeakMap();
  function prepare(notebook, cell) {
    const outputs = outputsOf(cell);
    const shown = outputs.flatMap((output2) => readFrame(output2.data, output2.metadata)?.state ?? []);
    const replaced = ({ place }) => shown.some((s) => s.place.first === place.first && s.place.repeat === place.repeat);
    const states = [...shown, ...(lastStates.get(cell) ?? []).filter((state2) => !replaced(state2))];
    lastStates.set(cell, states);
    const live = outputs.flatMap((output2) => readLink(output2.metadata)?.display ?? []);
    void ask(notebook, { cell: cell.sharedModel.getId(), states, live });
  }
  function forget(cell) {
    lastStates.delete(cell);
  }
  function unlinkCopies(notebook, cell) {
    for (const output2 of cell.isDisposed ? [] : outputsOf(cell)) {
      const link = readLink(output2.metadata);
      if (link && outputsIn(notebook).some((other) => other !== output2 && readLink(other.metadata)?.display === link.display)) {
        const { metrolab: _, ...metadata } = output2.metadata;
        output2.setData({ metadata });
      }
    }
  }
  function follow(notebook, message) {
    if (message.header.msg_type !== "update_display_data") {
      return;
    }
    const { data, metadata } = message.content;
    const link = readLink(metadata);
    for (const output2 of link ? outputsIn(notebook) : []) {
      const own = readLink(output2.metadata);
      if (!own || own.display !== link?.display) {
        continue;
      }
      const held = output2.data;
      if (own.serial ? own.serial !== link.serial : Object.entries(data).some(([mime, form]) => held[mime] !== form)) {
        output2.setData({ data, metadata });
      }
    }
  }
  function retireWidgets(notebook) {
    const { model } = notebook.context;
    const { dirty } = model;
    for (const output2 of outputsIn(notebook)) {
      const { [WIDGET_VIEW]: view, ...data } = output2.data;
      if (view && WIDGET_TEXT.test(text(data["text/plain"]))) {
        output2.setData({ data });
      }
    }
    model.dirty = dirty;
  }

  // src/numbers.ts
  var clamp = (v, lo, hi) => Math.min(Math.max(v, lo), hi);
  var isWhole = ({ kind }) => kind === "int" || kind === "play";
  function roundTo(v, step) {
    const unit = 10 ** Math.floor(Math.log10(step) + 1e-9);
    return unit > 0 ? Number((Math.round(v / unit) * unit).toPrecision(15)) : v;
  }
  function format(v) {
    const shown = Number.isInteger(v) || Number(v.toPrecision(12)) === v ? v : Number(v.toPrecision(6));
    const size = Math.abs(shown);
    return size !== 0 && (size < 1e-4 || size >= 1e16) ? shown.toExponential() : String(shown);
  }
  function valueAt(axis, fraction) {
    const mix = (lo, hi) => lo * (1 - fraction) + hi * fraction;
    return axis.log ? Math.exp(mix(Math.log(axis.min), Math.log(axis.max))) : mix(axis.min, axis.max);
  }
  function roundValueAt(axis, fraction, steps) {
    const v = valueAt(axis, fraction);
    const step = Math.abs(valueAt(axis, fraction + 1 / steps) - v);
    return roundTo(v, axis.log ? Math.min(step, v) : step);
  }
  var STEPS = 200;
  function trackOf(control, stops) {
    const { min, max, kind } = control;
    if (stops) {
      return {
        min: 0,
        max: stops.length - 1,
        value: (position) => stops[position] ?? min,
        position: (value) => stops.findLastIndex((stop) => stop <= value)
      };
    }
    if (isWhole(control)) {
      return { min, max, value: (position) => position, position: (value) => value };
    }
    const scale = { min, max, log: kind === "log" };
    const place = scale.log ? Math.log : (value) => value;
    return {
      min: 0,
      max: STEPS,
      value: (at) => at <= 0 ? min : at >= STEPS ? max : clamp(roundValueAt(scale, at / STEPS, STEPS), min, max),
      position: (value) => Math.round(STEPS * ((place(value) - place(min)) / (place(max) - place(min)))) || 0
    };
  }

  // src/controls.ts
  var PLAY_INTERVAL = 100;
  var Input = class {
    constructor(control, host) {
      this.control = control;
      this.host = host;
    }
    control;
    host;
    node = element("div", "control");
    /** Takes the control's range and options, and its value unless the user has since chosen another. */
    update(control, outdated) {
      this.control = outdated ? { ...control, value: this.control.value } : control;
      this.draw();
    }
    /** Ends whatever the control does by itself. */
    stop() {
    }
    /** Whether the host has only one value for the control. */
    get fixed() {
      return this.host.stops(this.control)?.length === 1;
    }
    label(...children) {
      this.node.append(element("label", "", ...children));
    }
    choose(chosen) {
      const { kind, name, min, max, options } = this.control;
      const value = clamp(chosen, min, max);
      if (value !== this.control.value) {
        this.control = { ...this.control, value };
        this.host.set({ kind, name, value, option: options[value] });
      }
      this.draw();
    }
  };
  var Checkbox = class extends Input {
    box = element("input");
    constructor(control, host) {
      super(control, host);
      this.box.type = "checkbox";
      this.box.addEventListener("change", () => this.choose(this.box.checked ? 1 : 0));
      this.label(this.box, control.name);
    }
    draw() {
      this.box.checked = this.control.value === 1;
      this.box.disabled = this.fixed;
    }
  };
  var Dropdown = class extends Input {
    list = element("select");
    constructor(control, host) {
      super(control, host);
      this.list.ariaLabel = control.name;
      this.list.addEventListener("change", () => this.choose(this.list.selectedIndex));
      this.label(control.name, this.list);
    }
    draw() {
      const { options, value } = this.control;
      if (options.length !== this.list.length || options.some((name, i) => this.list.options[i]?.textContent !== name)) {
        this.list.replaceChildren();
        for (const name of options) {
          this.list.append(element("option", "", name));
        }
      }
      if (this.list.selectedIndex !== value) {
        this.list.selectedIndex = value;
      }
      const stops = this.host.stops(this.control);
      for (const option of stops ? this.list.options : []) {
        option.disabled = !stops?.includes(option.index);
      }
      this.list.disabled = this.fixed;
    }
  };
  var NumberBox = class extends Input {
    box = element("input", "number");
    typing = false;
    constructor(control, host, ...before) {
      super(control, host);
      this.box.type = "text";
      this.box.spellcheck = false;
      this.box.size = isWhole(control) ? 5 : 10;
      this.box.ariaLabel = control.name;
      this.box.addEventListener("input", () => {
        this.typing = true;
        this.box.setCustomValidity("");
      });
      this.box.addEventListener("change", () => this.take());
      this.box.addEventListener("keydown", (event) => event.key === "Enter" && this.typing && this.take());
      this.box.addEventListener("blur", () => {
        this.typing = false;
        this.box.setCustomValidity("");
        this.draw();
      });
      this.label(control.name, ...before, this.box);
    }
    take() {
      const typed = this.box.value.trim().replaceAll("−", "-");
      const value = typed === "" ? Number.NaN : Number(typed);
      if (!Number.isFinite(value)) {
        this.box.setCustomValidity(`"${typed}" is not a number. Write one such as 0.25 or 1e-3.`);
        this.box.reportValidity();
        return;
      }
      this.typing = false;
      this.choose(isWhole(this.control) ? Math.round(value) : value);
    }
    draw() {
      if (!this.typing) {
        this.box.value = format(this.control.value);
      }
      this.box.disabled = this.fixed;
    }
  };
  var Slider = class extends NumberBox {
    constructor(control, host, thumb = element("input")) {
      super(control, host, thumb);
      this.thumb = thumb;
      thumb.type = "range";
      thumb.ariaLabel = control.name;
      thumb.addEventListener("input", () => this.choose(this.track.value(thumb.valueAsNumber)));
    }
    thumb;
    get track() {
      return trackOf(this.control, this.host.stops(this.control));
    }
    draw() {
      super.draw();
      const { thumb, track } = this;
      const [min, max] = [String(track.min), String(track.max)];
      const reshaped = thumb.min !== min || thumb.max !== max;
      Object.assign(thumb, { min, max, disabled: track.min === track.max });
      if (reshaped || track.value(thumb.valueAsNumber) !== this.control.value) {
        thumb.valueAsNumber = track.position(this.control.value);
      }
      thumb.ariaValueText = format(this.control.value);
    }
  };
  var Player = class extends Slider {
    button = button("play", "Play", () => this.timer ? this.stop() : this.start());
    timer = 0;
    constructor(control, host) {
      super(control, host);
      this.node.append(this.button);
      for (const field of [this.thumb, this.box]) {
        field.addEventListener("focus", () => this.stop());
        field.addEventListener("input", () => this.stop());
      }
    }
    draw() {
      super.draw();
      this.button.disabled = this.fixed;
    }
    start() {
      this.stop();
      this.button.textContent = "Pause";
      this.timer = window.setInterval(() => this.advance(), PLAY_INTERVAL);
      const { track } = this;
      if (track.position(this.control.value) >= track.max) {
        this.choose(track.value(track.min));
      }
    }
    advance() {
      const { track } = this;
      const next = track.position(this.control.value) + 1;
      if (next > track.max || this.node.getClientRects().length === 0) {
        this.stop();
      } else {
        this.choose(track.value(next));
      }
    }
    stop() {
      window.clearInterval(this.timer);
      this.timer = 0;
      this.button.textContent = "Play";
    }
  };
  var inputs = {
    slider: Slider,
    log: Slider,
    int: Slider,
    play: Player,
    dropdown: Dropdown,
    checkbox: Checkbox,
    number: NumberBox
  };
  var Controls = class {
    constructor(host) {
      this.host = host;
    }
    host;
    node = element("div", "controls");
    inputs = /* @__PURE__ */ new Map();
    /** Shows the controls of a frame. Those that the user has moved since it was asked for keep their value. */
    show(controls, movedSince) {
      const shown = /* @__PURE__ */ new Map();
      for (const control of controls) {
        const id = idOf(control);
        const input = this.inputs.get(id) ?? new inputs[control.kind](control, this.host);
        this.inputs.delete(id);
        input.update(control, movedSince(id));
        shown.set(id, input);
      }
      this.stop();
      this.inputs = shown;
      arrange(
        this.node,
        [...shown.values()].map((input) => input.node)
      );
    }
    play(name) {
      const input = this.inputs.get(idOf({ kind: "play", name }));
      if (input instanceof Player) {
        input.start();
      }
    }
    stop() {
      for (const input of this.inputs.values()) {
        input.stop();
      }
    }
  };

  // src/plot.ts
  var DRAG = 5;
  var DEGREES_PER_PIXEL = 0.5;
  var arrows = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1]
  };
  var Plot = class {
    constructor(index, region2, host) {
      this.index = index;
      this.region = region2;
      this.host = host;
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
    index;
    region;
    host;
    cross = element("div", "cross");
    band = element("div", "band");
    node = element("div", "plot", this.cross, this.band);
    cursor = [0.5, 0.5];
    pointing = false;
    press = null;
    movable = false;
    /** Lays the plot over a picture of the given size. It can be zoomed or turned only if it is movable. */
    show(region2, width, height, movable) {
      this.region = region2;
      this.movable = movable;
      cover(this.node, region2.left / width, region2.top / height, region2.width / width, region2.height / height);
      this.node.classList.toggle("metrolab-surface", region2.surface);
      this.node.ariaLabel = region2.surface ? "Surface. The arrow keys turn it, and 0 turns it back." : "Plot. The arrow keys move the pointer, Enter clicks, plus and minus zoom, and 0 shows all.";
    }
    /** Reads the place of the pointer again, for a new picture. */
    refresh() {
      if (this.pointing) {
        this.pointAt(this.cursor);
      }
    }
    placeOf(event) {
      const box = this.node.getBoundingClientRect();
      return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    }
    pointOf([across, up]) {
      const { x, y, width, height } = this.region;
      return { region: this.index, x: roundValueAt(x, across, width), y: roundValueAt(y, up, height) };
    }
    pointAt(place) {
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
    leave() {
      if (this.pointing) {
        this.pointing = false;
        this.host.point(null, "");
      }
    }
    down(event) {
      if (event.button !== 0) {
        return;
      }
      event.preventDefault();
      this.pointAt(this.placeOf(event));
      this.node.focus({ preventScroll: true });
      this.node.classList.remove("metrolab-keys");
      this.node.setPointerCapture(event.pointerId);
      this.press = { from: this.cursor, region: this.region, dragging: false };
    }
    move(event) {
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
        const [[left, right2], [bottom, top]] = this.selection(press.from);
        cover(this.band, left, 1 - top, right2 - left, top - bottom);
      }
      this.band.hidden = press.region.surface || event.shiftKey;
    }
    up(event) {
      const { press } = this;
      if (press && !this.band.hidden) {
        this.zoom(this.region, ...this.selection(press.from));
      } else if (press && !press.dragging && !press.region.surface) {
        this.host.click(this.pointOf(inside(this.placeOf(event))));
      }
      this.release();
    }
    release() {
      this.press = null;
      this.band.hidden = true;
    }
    pixels(from, to) {
      return [(to[0] - from[0]) * this.node.clientWidth, (to[1] - from[1]) * this.node.clientHeight];
    }
    /** Returns the fractions of each axis that a drag has covered. One that it has hardly moved along stays whole. */
    selection(from) {
      const moved = this.pixels(from, this.cursor);
      const along = (axis) => Math.abs(moved[axis]) < DRAG ? [0, 1] : ordered(from[axis], this.cursor[axis]);
      return [along(0), along(1)];
    }
    zoom(region2, across, up) {
      const before = this.host.lookOf(region2.key);
      const part = (axis, [from, to], kept) => {
        const range = ordered(valueAt(axis, from), valueAt(axis, to));
        return from === 0 && to === 1 || !range.every(Number.isFinite) ? kept : range;
      };
      this.host.look(region2.key, { x: part(region2.x, across, before?.x), y: part(region2.y, up, before?.y) });
    }
    pan(region2, [right, up]) {
      if (this.host.lookOf(region2.key)) {
        this.zoom(region2, [right, 1 + right], [up, 1 + up]);
      }
    }
    /** Turns a surface so that its near side follows the pointer. */
    turn(from, right, up) {
      const azimuth = Math.round((from.azimuth ?? 0) - right) % 360;
      const elevation = clamp(Math.round((from.elevation ?? 0) - up), 0, 90);
      this.host.look(this.region.key, { turned: true, azimuth, elevation });
    }
    key(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      const { region: region2, cursor } = this;
      const arrow = arrows[event.key];
      const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
      if (arrow) {
        this.step(arrow, event.shiftKey ? 0.2 : 1);
      } else if (factor && !region2.surface) {
        const about = (at) => [at * (1 - factor), at + (1 - at) * factor];
        this.zoom(region2, about(cursor[0]), about(cursor[1]));
      } else if (event.key === "0") {
        this.host.look(region2.key, null);
      } else if (event.key === "Enter" && !event.shiftKey && !region2.surface) {
        this.host.click(this.pointOf(cursor));
      } else {
        return;
      }
      this.node.classList.add("metrolab-keys");
      event.preventDefault();
    }
    /** Does what an arrow key does. At the edge of a plot that is zoomed, it moves the plot. */
    step([right, up], size) {
      const { region: region2, cursor } = this;
      if (region2.surface) {
        const look2 = this.host.lookOf(region2.key);
        this.turn(look2?.turned ? look2 : region2, 10 * size * right, 10 * size * up);
        return;
      }
      const next = [cursor[0] + 0.025 * size * right, cursor[1] + 0.025 * size * up];
      if (next.some((fraction) => Math.abs(fraction - 0.5) > 0.5 + 1e-9)) {
        this.pan(region2, [0.1 * right, 0.1 * up]);
      }
      this.pointAt(next);
    }
  };
  var inside = ([across, up]) => [clamp(across, 0, 1), clamp(up, 0, 1)];
  var ordered = (a, b) => [Math.min(a, b), Math.max(a, b)];
  function cover(node, ...box) {
    const [left, top, width, height] = box.map((fraction) => `${100 * fraction}%`);
    Object.assign(node.style, { left, top, width, height });
  }

  // src/picture.ts
  var PATIENCE = 150;
  var Picture = class {
    constructor(send) {
      this.send = send;
      this.image.draggable = false;
    }
    send;
    image = element("img");
    canvas = element("div", "picture", this.image);
    readout = element("output", "readout");
    node = element("div", "", this.canvas, this.readout);
    plots = [];
    frame = null;
    looks = /* @__PURE__ */ new Map();
    live = false;
    coordinates = /* @__PURE__ */ new WeakMap();
    pointed = null;
    timer = 0;
    /**
     * Shows a frame. Only if it is live does anything answer the pointer.
     * While it is outdated, a newer zoom or turn has been asked for.
     */
    show(frame, live, outdated) {
      const { picture: picture2 } = frame;
      const fresh = picture2?.source !== this.frame?.picture?.source || live !== this.live;
      [this.frame, this.live] = [frame, live];
      if (!outdated) {
        this.looks = new Map(Object.entries(frame.state.looks));
      }
      this.node.hidden = !picture2;
      if (!picture2) {
        return;
      }
      if (fresh) {
        this.image.src = picture2.source;
      }
      this.image.alt = picture2.description;
      this.image.style.width = picture2.width > 0 ? `${picture2.width}px` : "";
      this.image.style.aspectRatio = picture2.width > 0 ? `${picture2.width} / ${picture2.height}` : "";
      this.canvas.classList.toggle("metrolab-live", live);
      this.plots = frame.regions.map((region2, i) => {
        const plot = this.plots[i] ?? new Plot(i, region2, this);
        plot.show(region2, picture2.width, picture2.height, live);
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
    read(at, reading) {
      if (this.pointed) {
        this.readout.value = [this.coordinates.get(at), reading].filter(Boolean).join(", ");
      }
      if (at === this.pointed) {
        window.clearTimeout(this.timer);
      }
    }
    point(at, coordinates) {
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
    click(at) {
      if (this.live && this.frame?.clickable) {
        this.send({ click: at });
      }
    }
    lookOf(key) {
      return this.looks.get(key) ?? void 0;
    }
    look(key, look2) {
      if (this.live) {
        this.looks.set(key, look2);
        this.send({ looks: { [key]: look2 } });
      }
    }
  };
  function hint({ regions, clickable }) {
    return [
      regions.some((region2) => region2.surface) && "Drag the surface to turn it.",
      regions.some((region2) => !region2.surface) && "Point to read values. Drag to zoom.",
      clickable && "Click to choose."
    ].filter(Boolean).join(" ");
  }

  // src/queue.ts
  var QUICK = 250;
  var looks = (change) => Object.keys(change.looks ?? {}).length > 0;
  var redraws = (change) => Boolean(change.reset || change.click || change.settings?.length) || looks(change);
  var Queue = class {
    constructor(send, answered) {
      this.send = send;
      this.answered = answered;
    }
    send;
    answered;
    waiting = null;
    sent = /* @__PURE__ */ new Set();
    quick = false;
    add(change) {
      this.waiting = merge(this.waiting ?? {}, change);
      void this.advance();
    }
    /** Reports whether a change that has no answer yet is of some kind. */
    has(test) {
      return [...this.sent, this.waiting].some((change) => change !== null && test(change));
    }
    async advance() {
      const change = this.waiting;
      if (!change || this.sent.size >= (this.quick && redraws(change) ? 2 : 1)) {
        return;
      }
      this.waiting = null;
      this.sent.add(change);
      const start = performance.now();
      const answer = await this.send(change);
      this.sent.delete(change);
      if (redraws(change)) {
        this.quick = performance.now() - start < QUICK;
      }
      void this.advance();
      this.answered(change, answer);
    }
  };
  function merge(first, second) {
    if (second.reset) {
      return second;
    }
    const settings = [...first.settings ?? [], ...second.settings ?? []];
    return {
      ...first,
      ...second,
      settings: [...new Map(settings.map((setting) => [idOf(setting), setting])).values()],
      looks: { ...first.looks, ...second.looks }
    };
  }

  // src/view.ts
  var PATIENCE2 = 400;
  var PanelView = class {
    constructor(source) {
      this.source = source;
      this.queue = new Queue(
        (change) => source.send(change),
        (change, answer) => this.answered(change, answer)
      );
      this.controls = new Controls({
        set: (setting) => this.change({ settings: [setting] }),
        stops: (control) => source.stops?.(control)
      });
      this.status.role = "status";
      this.inputs.append(this.controls.node, element("div", "buttons", this.whole, this.reset));
      this.node.append(this.inputs, this.status, this.picture.node);
    }
    source;
    node = element("div", "panel");
    inputs = element("fieldset");
    status = element("div", "status");
    whole = button("whole", "Whole view", () => this.unzoom());
    reset = button("reset", "Reset", () => this.change({ reset: true }));
    controls;
    picture = new Picture((change) => this.change(change));
    queue;
    frame = null;
    gone = false;
    slow = false;
    timer = 0;
    show(frame) {
      this.frame = frame;
      this.draw();
    }
    /** Asks whether the source still has the panel, and for its latest frame. */
    check() {
      this.change({});
    }
    /** Notes that the source has lost the panel. */
    lose() {
      this.answered({}, { gone: true, reading: "" });
    }
    dispose() {
      this.controls.stop();
      window.clearTimeout(this.timer);
    }
    unzoom() {
      for (const region2 of this.frame?.regions ?? []) {
        this.picture.look(region2.key, null);
      }
    }
    change(change) {
      if (change.click || change.reset) {
        this.controls.stop();
      }
      this.queue.add(change);
      if (redraws(change) && !this.timer) {
        this.startTimer();
      }
    }
    startTimer() {
      this.timer = window.setTimeout(() => {
        this.slow = true;
        this.draw();
      }, PATIENCE2);
    }
    answered(change, answer) {
      if (change.read) {
        this.picture.read(change.read, answer.reading);
      }
      if (answer.gone) {
        this.controls.stop();
      }
      if (!redraws(change) && answer.gone === this.gone) {
        return;
      }
      window.clearTimeout(this.timer);
      [this.gone, this.timer] = [answer.gone, 0];
      if (this.queue.has(redraws)) {
        this.startTimer();
      } else {
        this.slow = false;
      }
      this.draw();
      if (answer.play) {
        this.controls.play(answer.play);
      }
    }
    draw() {
      const { frame, queue, gone } = this;
      if (!frame) {
        return;
      }
      const moved = (id) => queue.has((change) => change.settings?.some((s) => idOf(s) === id) ?? false);
      this.controls.show(frame.controls, moved);
      this.picture.show(frame, !gone && this.source.followsPointer, queue.has(looks));
      const zoomed = this.source.followsPointer && frame.regions.some(({ key }) => Object.hasOwn(frame.state.looks, key));
      this.offer(this.whole, zoomed);
      this.offer(this.reset, zoomed || frame.stale || frame.state.settings.length > 0);
      this.inputs.disabled = gone;
      const status = this.describe(frame);
      if (status !== this.status.textContent) {
        this.status.textContent = status;
      }
      this.node.dataset.caption = frame.caption;
      this.node.classList.toggle("metrolab-behind", this.slow || frame.stale);
      this.node.classList.toggle("metrolab-failed", frame.failure !== "");
    }
    /** Shows or hides a button. The focus stays in the panel. */
    offer(button2, useful) {
      if (!useful && document.activeElement === button2) {
        this.node.querySelector("input:enabled, select:enabled, .metrolab-plot")?.focus({ preventScroll: true });
      }
      button2.disabled = !useful;
    }
    describe({ stale, failure, caption, controls }) {
      const behind = stale || this.slow;
      return [
        this.gone && `Run the cell to ${controls.length > 0 ? "move these controls" : "use this output"} again.`,
        behind && !this.gone && (failure && !this.slow ? `Failed: ${failure.split("\n")[0]}.` : "Working…"),
        behind && caption && `Shown for ${caption}.`
      ].filter(Boolean).join(" ");
    }
  };

  // src/renderer.ts
  function rendererClass({ lumino, rendermime, notebookOf }) {
    return class extends lumino.Panel {
      view = new PanelView({
        send: async (change) => this.notebook && this.link ? ask(this.notebook, { ...change, ...this.link }) : GONE,
        followsPointer: true
      });
      others = new lumino.Panel();
      notebook;
      link = null;
      latest;
      rendered = "";
      constructor() {
        super();
        this.addWidget(new lumino.Widget({ node: this.view.node }));
        this.addWidget(this.others);
        this.others.addClass("metrolab-others");
      }
      async renderModel(output2) {
        this.latest = output2;
        if (!this.notebook) {
          await Promise.resolve();
          this.join(notebookOf(this.latest));
        }
        const { data, metadata, trusted } = this.latest;
        const previous = this.link?.display;
        this.link = readLink(metadata);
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
      join(notebook) {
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
      async renderOthers(others, trusted) {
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
          })
        );
        const current = content === this.rendered && !this.isDisposed;
        for (const widget of current ? [...this.others.widgets] : widgets) {
          widget.dispose();
        }
        for (const widget of current ? widgets : []) {
          this.others.addWidget(widget);
        }
      }
      dispose() {
        this.view.dispose();
        super.dispose();
      }
    };
  }

  // src/lab.ts
  var NAME = "metrolab";
  async function shared(scope, name) {
    const [version] = Object.values(scope[name] ?? {});
    if (!version) {
      throw new Error(`metrolab's controls need ${name}, which this front end does not share`);
    }
    return (await version.get())();
  }
  function guardKeys(event) {
    const forNotebook = event.ctrlKey || event.metaKey || event.altKey || event.key === "Escape" || event.key === "Enter" && event.shiftKey;
    if (event.target instanceof Element && event.target.closest(".metrolab-panel")) {
      event.target.toggleAttribute("data-lm-suppress-shortcuts", !forNotebook);
    }
  }
  async function plugin(scope) {
    const [{ INotebookTracker, NotebookActions }, { IRenderMimeRegistry }, lumino] = await Promise.all([
      shared(scope, "@jupyterlab/notebook"),
      shared(scope, "@jupyterlab/rendermime"),
      shared(scope, "@lumino/widgets")
    ]);
    function activate(app, rendermime, tracker) {
      if (Number.parseInt(app.version, 10) < 4) {
        return;
      }
      addStyle();
      window.addEventListener("keydown", guardKeys, true);
      const Renderer = rendererClass({
        lumino,
        rendermime,
        notebookOf: (output2) => tracker.find((notebook) => outputsIn(notebook).some((own) => own === output2))
      });
      rendermime.addFactory({ mimeTypes: [MIME], safe: true, createRenderer: () => new Renderer() }, 0);
      const watch = (notebook) => {
        notebook.sessionContext.iopubMessage.connect((_, message) => follow(notebook, message), notebook);
        void notebook.context.ready.then(() => {
          retireWidgets(notebook);
          notebook.model?.cells.changed.connect((_, { type, newValues }) => {
            for (const cell of type === "add" ? newValues : []) {
              queueMicrotask(() => unlinkCopies(notebook, cell));
            }
          }, notebook);
        });
      };
      tracker.forEach(watch);
      tracker.widgetAdded.connect((_, notebook) => watch(notebook));
      NotebookActions.executed.connect((_, { cell, success }) => success && forget(cell.model));
      NotebookActions.outputCleared?.connect((_, { cell }) => forget(cell.model));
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
      activate
    };
  }
  var sharedScope = {};
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB[NAME] = {
    init(scope) {
      sharedScope = scope;
    },
    async get() {
      const made = await plugin(sharedScope);
      return () => ({ __esModule: true, default: made });
    }
  };
})();
