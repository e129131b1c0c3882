// The sliders, boxes and lists above a value.

import { arrange, button, element } from "./dom";
import { type Control, idOf, type Setting } from "./frame";
import { clamp, format, isWhole, type Track, trackOf } from "./numbers";

const PLAY_INTERVAL = 100; // milliseconds

export interface ControlHost {
  set(setting: Setting): void;
  /** Returns the only values that a control can take, if there are such. */
  stops(control: Control): number[] | undefined;
}

/** The elements of one control. */
abstract class Input {
  readonly node = element("div", "control");

  constructor(
    protected control: Control,
    protected readonly host: ControlHost,
  ) {}

  /** Takes the control's range and options, and its value unless the user has since chosen another. */
  update(control: Control, outdated: boolean): void {
    this.control = outdated ? { ...control, value: this.control.value } : control;
    this.draw();
  }

  /** Ends whatever the control does by itself. */
  stop(): void {}

  protected abstract draw(): void;

  /** Whether the host has only one value for the control. */
  protected get fixed(): boolean {
    return this.host.stops(this.control)?.length === 1;
  }

  protected label(...children: (Node | string)[]): void {
    this.node.append(element("label", "", ...children));
  }

  protected choose(chosen: number): void {
    const { kind, name, min, max, options } = this.control;
    const value = clamp(chosen, min, max);
    if (value !== this.control.value) {
      this.control = { ...this.control, value };
      this.host.set({ kind, name, value, option: options[value] });
    }
    this.draw();
  }
}

class Checkbox extends Input {
  private readonly box = element("input");

  constructor(control: Control, host: ControlHost) {
    super(control, host);
    this.box.type = "checkbox";
    this.box.addEventListener("change", () => this.choose(this.box.checked ? 1 : 0));
    this.label(this.box, control.name);
  }

  protected draw(): void {
    this.box.checked = this.control.value === 1;
    this.box.disabled = this.fixed;
  }
}

class Dropdown extends Input {
  private readonly list = element("select");

  constructor(control: Control, host: ControlHost) {
    super(control, host);
    this.list.ariaLabel = control.name;
    this.list.addEventListener("change", () => this.choose(this.list.selectedIndex));
    this.label(control.name, this.list);
  }

  protected draw(): void {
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
}

/** A box in which a number is typed, and taken as it is. */
class NumberBox extends Input {
  protected readonly box = element("input", "number");
  private typing = false;

  constructor(control: Control, host: ControlHost, ...before: Node[]) {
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

  private take(): void {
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

  protected draw(): void {
    if (!this.typing) {
      this.box.value = format(this.control.value);
    }
    this.box.disabled = this.fixed;
  }
}

class Slider extends NumberBox {
  constructor(
    control: Control,
    host: ControlHost,
    protected readonly thumb = element("input"),
  ) {
    super(control, host, thumb);
    thumb.type = "range";
    thumb.ariaLabel = control.name;
    thumb.addEventListener("input", () => this.choose(this.track.value(thumb.valueAsNumber)));
  }

  protected get track(): Track {
    return trackOf(this.control, this.host.stops(this.control));
  }

  protected override draw(): void {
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
}

class Player extends Slider {
  private readonly button = button("play", "Play", () => (this.timer ? this.stop() : this.start()));
  private timer = 0;

  constructor(control: Control, host: ControlHost) {
    super(control, host);
    this.node.append(this.button);
    // The next tick would replace a value that the user is typing or has dragged to.
    for (const field of [this.thumb, this.box]) {
      field.addEventListener("focus", () => this.stop());
      field.addEventListener("input", () => this.stop());
    }
  }

  protected override draw(): void {
    super.draw();
    this.button.disabled = this.fixed;
  }

  start(): void {
    this.stop();
    this.button.textContent = "Pause";
    this.timer = window.setInterval(() => this.advance(), PLAY_INTERVAL);
    const { track } = this;
    if (track.position(this.control.value) >= track.max) {
      this.choose(track.value(track.min));
    }
  }

  private advance(): void {
    const { track } = this;
    const next = track.position(this.control.value) + 1;
    if (next > track.max || this.node.getClientRects().length === 0) {
      this.stop();
    } else {
      this.choose(track.value(next));
    }
  }

  override stop(): void {
    window.clearInterval(this.timer);
    this.timer = 0;
    this.button.textContent = "Play";
  }
}

const inputs = {
  slider: Slider,
  log: Slider,
  int: Slider,
  play: Player,
  dropdown: Dropdown,
  checkbox: Checkbox,
  number: NumberBox,
};

export class Controls {
  readonly node = element("div", "controls");
  private inputs = new Map<string, Input>();

  constructor(private readonly host: ControlHost) {}

  /** Shows the controls of a frame. Those that the user has moved since it was asked for keep their value. */
  show(controls: Control[], movedSince: (id: string) => boolean): void {
    const shown = new Map<string, Input>();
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
      [...shown.values()].map((input) => input.node),
    );
  }

  play(name: string): void {
    const input = this.inputs.get(idOf({ kind: "play", name }));
    if (input instanceof Player) {
      input.start();
    }
  }

  stop(): void {
    for (const input of this.inputs.values()) {
      input.stop();
    }
  }
}
