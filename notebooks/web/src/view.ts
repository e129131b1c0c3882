// A panel on the page: its controls, its picture, and a line that says when the two do not agree.

import { Controls } from "./controls";
import { button, element } from "./dom";
import { type Answer, type Change, type Control, type Frame, idOf } from "./frame";
import { Picture } from "./picture";
import { looks, Queue, redraws } from "./queue";

/** How long, in milliseconds, a change may take before the picture is marked as behind. */
const PATIENCE = 400;

/** What makes the frames of a panel. */
export interface Source {
  /** Applies a change. Any new frame has been passed to show by the time that it answers. It does not reject. */
  send(change: Change): Promise<Answer>;
  /** Whether it reads, clicks, zooms and turns. */
  readonly followsPointer: boolean;
  /** Returns the only values that a control can take, in rising order, if there are such. */
  stops?(control: Control): number[] | undefined;
}

export class PanelView {
  readonly node = element("div", "panel");
  private readonly inputs = element("fieldset");
  private readonly status = element("div", "status");
  private readonly whole = button("whole", "Whole view", () => this.unzoom());
  private readonly reset = button("reset", "Reset", () => this.change({ reset: true }));
  private readonly controls: Controls;
  private readonly picture = new Picture((change) => this.change(change));
  private readonly queue: Queue;
  private frame: Frame | null = null;
  private gone = false;
  private slow = false;
  private timer = 0;

  constructor(private readonly source: Source) {
    this.queue = new Queue(
      (change) => source.send(change),
      (change, answer) => this.answered(change, answer),
    );
    this.controls = new Controls({
      set: (setting) => this.change({ settings: [setting] }),
      stops: (control) => source.stops?.(control),
    });
    this.status.role = "status";
    this.inputs.append(this.controls.node, element("div", "buttons", this.whole, this.reset));
    this.node.append(this.inputs, this.status, this.picture.node);
  }

  show(frame: Frame): void {
    this.frame = frame;
    this.draw();
  }

  /** Asks whether the source still has the panel, and for its latest frame. */
  check(): void {
    this.change({});
  }

  /** Notes that the source has lost the panel. */
  lose(): void {
    this.answered({}, { gone: true, reading: "" });
  }

  dispose(): void {
    this.controls.stop();
    window.clearTimeout(this.timer);
  }

  private unzoom(): void {
    for (const region of this.frame?.regions ?? []) {
      this.picture.look(region.key, null);
    }
  }

  private change(change: Change): void {
    if (change.click || change.reset) {
      this.controls.stop(); // Its next value would undo the change.
    }
    this.queue.add(change);
    if (redraws(change) && !this.timer) {
      this.startTimer();
    }
  }

  private startTimer(): void {
    this.timer = window.setTimeout(() => {
      this.slow = true;
      this.draw();
    }, PATIENCE);
  }

  private answered(change: Change, answer: Answer): void {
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

  private draw(): void {
    const { frame, queue, gone } = this;
    if (!frame) {
      return;
    }
    const moved = (id: string) => queue.has((change) => change.settings?.some((s) => idOf(s) === id) ?? false);
    this.controls.show(frame.controls, moved);
    this.picture.show(frame, !gone && this.source.followsPointer, queue.has(looks));
    const zoomed = this.source.followsPointer && frame.regions.some(({ key }) => Object.hasOwn(frame.state.looks, key));
    this.offer(this.whole, zoomed);
    this.offer(this.reset, zoomed || frame.stale || frame.state.settings.length > 0);
    this.inputs.disabled = gone;
    const status = this.describe(frame);
    if (status !== this.status.textContent) {
      this.status.textContent = status; // A screen reader says it each time.
    }
    this.node.dataset.caption = frame.caption;
    this.node.classList.toggle("metrolab-behind", this.slow || frame.stale);
    this.node.classList.toggle("metrolab-failed", frame.failure !== "");
  }

  /** Shows or hides a button. The focus stays in the panel. */
  private offer(button: HTMLButtonElement, useful: boolean): void {
    if (!useful && document.activeElement === button) {
      this.node
        .querySelector<HTMLElement>("input:enabled, select:enabled, .metrolab-plot")
        ?.focus({ preventScroll: true });
    }
    button.disabled = !useful;
  }

  private describe({ stale, failure, caption, controls }: Frame): string {
    const behind = stale || this.slow;
    return [
      this.gone && `Run the cell to ${controls.length > 0 ? "move these controls" : "use this output"} again.`,
      behind && !this.gone && (failure && !this.slow ? `Failed: ${failure.split("\n")[0]}.` : "Working…"),
      behind && caption && `Shown for ${caption}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }
}
