// Sends one change at a time, and merges those that come meanwhile, so a drag skips to its newest value.

import { type Answer, type Change, idOf } from "./frame";

export class Queue {
  private waiting: Change | null = null;
  private sent: Change | null = null;

  constructor(
    private readonly send: (change: Change) => Promise<Answer>,
    private readonly answered: (change: Change, answer: Answer) => void,
  ) {}

  add(change: Change): void {
    this.waiting = merge(this.waiting ?? {}, change);
    if (!this.sent) {
      void this.drain();
    }
  }

  /** Reports whether a change that has no answer yet is of some kind. */
  has(test: (change: Change) => boolean): boolean {
    return [this.sent, this.waiting].some((change) => change !== null && test(change));
  }

  private async drain(): Promise<void> {
    for (let change = this.waiting; change; change = this.waiting) {
      [this.sent, this.waiting] = [change, null];
      const answer = await this.send(change);
      this.sent = null;
      this.answered(change, answer);
      if (this.sent) {
        return; // Whoever heard the answer has begun the next round.
      }
    }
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
