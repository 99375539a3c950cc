import type { CheckRequest, CheckResult, TypedFile, TypeWork } from '../../checks';
import type { CheckOperations } from './check-worker';
import { CHECK_SCRIPT } from './start-thread';
import type { Sweep } from './sweep';
import { WorkerThread } from './worker-thread';

/** Long enough to read a project at the limit of files for the first time. */
export const CHECK_TIMEOUT_MS = 20 * 60_000;

interface TypeSource {
  signal?: AbortSignal;
  /** What the compiler says of the side after, if the caller is asking it already. */
  known?: Promise<TypedFile[]>;
  /** Whether to ask about every file. By default, the config decides. */
  wanted?: boolean;
  /** Without it, no compiler is asked. */
  sweep?(work: TypeWork, timeoutMs?: number): Promise<Sweep>;
}

/** The thread of the checks, and the turns that it takes with the compilers. */
export class CheckThread extends WorkerThread<CheckOperations> {
  private tickets = 0;

  constructor(private readonly realRoot: () => string) {
    super({ ...CHECK_SCRIPT, name: 'The checker', idleMs: 10 * 60_000 });
  }

  run(request: CheckRequest, source: TypeSource): Promise<CheckResult> {
    const ticket = ++this.tickets;
    const options = { signal: source.signal, timeoutMs: CHECK_TIMEOUT_MS };
    return this.holding(async () => {
      try {
        const { types, timeoutSeconds } = await this.call(
          'begin',
          { root: this.realRoot(), ticket, request },
          options,
        );
        const sweep = async (work: TypeWork): Promise<Sweep> =>
          source.sweep && work.files.length > 0
            ? source.sweep(work, timeoutSeconds && timeoutSeconds * 1000)
            : { typed: [], gaps: [] };
        let after: Sweep = { typed: (await source.known) ?? [], gaps: [] };
        if (source.sweep && !source.known && (source.wanted ?? types))
          after = await sweep(await this.call('typeWork', ticket, options));
        const works =
          after.typed.length > 0 ? await this.call('takeTypes', { ticket, typed: after.typed }, options) : [];
        const typed: TypedFile[][] = [];
        for (const work of works) typed.push((await sweep(work)).typed);
        return await this.call('finish', { ticket, typed, gaps: after.gaps }, options);
      } finally {
        // It fails only where the thread is gone, and with it all that was to be cleared.
        if (this.isRunning) await this.call('end', ticket).catch(() => undefined);
      }
    });
  }
}
