// Sends changes no faster than they are answered, and merges those that come meanwhile, so a drag skips to its newest value.

import { type Answer, type Change, idOf } from "./frame";

/** While answers take fewer milliseconds than this, the kernel works on one frame as the page shows the last. */
const QUICK = 250;

export const looks = (change: Change): boolean => Object.keys(change.looks ?? {}).length > 0;
export const redraws = (change: Change): boolean =>
  Boolean(change.reset || change.click || change.settings?.length) || looks(change);

export class Queue {
  private waiting: Change | null = null;
  private readonly sent = new Set<Change>();
  private quick = false;

  constructor(
    private readonly send: (change: Change) => Promise<Answer>,
    private readonly answered: (change: Change, answer: Answer) => void,
  ) {}

  add(change: Change): void {
    this.waiting = merge(this.waiting ?? {}, change);
    void this.advance();
  }

  /** Reports whether a change that has no answer yet is of some kind. */
  has(test: (change: Change) => boolean): boolean {
    return [...this.sent, this.waiting].some((change) => change !== null && test(change));
  }

  private async advance(): Promise<void> {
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
}

function merge(first: Change, second: Change): Change {
  if (second.reset) {
    return second;
  }
  const settings = [...(first.settings ?? []), ...(second.settings ?? [])];
  return {
    ...first,
    ...second,
    settings: [...new Map(settings.map((setting) => [idOf(setting), setting])).values()],
    looks: { ...first.looks, ...second.looks },
  };
}
