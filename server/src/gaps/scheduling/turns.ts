export type Turn =
  /** Runs beside other runs. */
  | 'parallel'
  /** Uses a port, a path or a process, so it runs beside `parallel` runs only. */
  | 'exclusive'
  /** Has the machine to itself, as when a timeout is checked. */
  | 'alone';

/** Decides which test runs may happen at the same time. */
export class Turns {
  private readonly running: Turn[] = [];
  private readonly waiting: { turn: Turn; start(): void }[] = [];

  async take<Result>(turn: Turn, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.push({ turn, start });
      this.admit();
    });
    try {
      return await work();
    } finally {
      this.running.splice(this.running.indexOf(turn), 1);
      this.admit();
    }
  }

  private admit(): void {
    for (const waiter of this.waiting.slice()) {
      if (this.running.every((other) => fitTogether(waiter.turn, other))) {
        this.waiting.splice(this.waiting.indexOf(waiter), 1);
        this.running.push(waiter.turn);
        waiter.start();
      } else if (waiter.turn === 'alone') {
        // No later run may start before this one, which would otherwise wait for ever.
        return;
      }
    }
  }
}

function fitTogether(a: Turn, b: Turn): boolean {
  return a !== 'alone' && b !== 'alone' && (a === 'parallel' || b === 'parallel');
}

/** Hands each item to the first worker that is free. After an error no more are handed out. */
export async function shareOut<Worker, Item>(
  workers: readonly Worker[],
  items: readonly Item[],
  work: (worker: Worker, item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.toReversed();
  await Promise.all(
    workers.map(async (worker) => {
      try {
        for (let item = queue.pop(); item !== undefined; item = queue.pop()) await work(worker, item);
      } finally {
        queue.length = 0;
      }
    }),
  );
}
