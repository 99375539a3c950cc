import path from 'node:path';
import { CONFIG_FILE } from '../../config';
import { Refusal } from '../../refusal';
import {
  locateCompiler,
  type FileQuery,
  type Installation,
  type TypeEngine,
  type Overlay,
} from '../../types';
import { getOrAdd } from '../../get-or-add';
import type { CompilerOperations, QueryName } from './compiler-worker';
import { WorkerThread, WorkerTimeout, type CallOptions } from './worker-thread';

/** Long, as after it the next answer must load the whole project again. */
const IDLE_MS = 10 * 60_000;

/** By absolute path. */
export type Overlays = ReadonlyMap<string, Overlay>;

interface CompilerThread {
  thread: WorkerThread<CompilerOperations>;
  /** The overlays that the thread already has. */
  overlays: Overlays;
}

export type AskOptions = CallOptions & { overlays: Overlays };

/** A thread for each compiler that the files of one root resolve to. */
export class Compilers {
  private readonly held = new Map<string, CompilerThread>();

  /**
   * Asks the compiler of `question.file`. Each call passes all the overlays that it needs, and only the difference from
   * the last call is sent. So a one-off overlay is cleared by the next call, and a new thread gets them all.
   */
  ask<Name extends QueryName>(
    name: Name,
    question: Parameters<TypeEngine[Name]>[0],
    options: AskOptions,
  ): Promise<ReturnType<TypeEngine[Name]>>;
  async ask(name: QueryName, question: FileQuery, { overlays, ...options }: AskOptions): Promise<unknown> {
    const installation = locateCompiler(path.dirname(question.file));
    const held = this.threadFor(installation);
    const envelope = (isNew: boolean): Parameters<CompilerOperations['ask']>[0] => {
      const changed = difference(isNew ? new Map() : held.overlays, overlays);
      held.overlays = overlays;
      return { installation, overlays: changed, name, question };
    };
    return held.thread.callWith('ask', envelope, options).catch((error: unknown) => {
      if (!(error instanceof WorkerTimeout)) throw error;
      throw new Refusal(
        error.message,
        `Ask again, or raise types.timeoutSeconds in ${CONFIG_FILE}.`,
        'timeout',
      );
    });
  }

  release(): void {
    for (const { thread } of this.held.values()) thread.release();
    this.held.clear();
  }

  private threadFor(installation: Installation): CompilerThread {
    return getOrAdd(this.held, JSON.stringify(installation), () => ({
      thread: new WorkerThread<CompilerOperations>({
        name: 'The compiler',
        script: 'compiler-worker.js',
        idleMs: IDLE_MS,
        // Node remembers a module that failed to load, so the next try needs a new thread.
        endsOnRefusal: true,
        resourceLimits: { stackSizeMb: 8, maxOldGenerationSizeMb: 6144, maxYoungGenerationSizeMb: 96 },
      }),
      overlays: new Map(),
    }));
  }
}

function difference(before: Overlays, after: Overlays): Map<string, Overlay | undefined> {
  const changed = new Map<string, Overlay | undefined>();
  for (const file of before.keys()) if (!after.has(file)) changed.set(file, undefined);
  for (const [file, overlay] of after) if (before.get(file) !== overlay) changed.set(file, overlay);
  return changed;
}
