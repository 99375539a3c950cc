import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import path from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { codeOf, Refusal } from '../../../refusal';
import { startCrashCleanup } from '../../confine/crash-cleanup';
import { Journal } from '../../confine/journal';
import { attempt } from '../../probe/core/attempt';
import { GUARD_VARIABLE } from '../../probe/core/effects';
import { EXIT_WITH_PARENT_VARIABLE, TESTS_VARIABLE } from '../../probe/core/protocol';
import { INPUT_LOG_VARIABLE, inputLogIn } from '../../probe/node/inputs/input-log';
import { preloadVariables } from '../../probe/node/preload-variables';
import { IS_WINDOWS, PARENT_VARIABLE, taskkill } from '../../probe/node/windows-processes';
import type { RunnerContext } from '../runner';

export interface Launch {
  args: string[];
  folder: string;
  variables: Record<string, string>;
  /** For every Node process of the group. The user's own come later, and win. */
  nodeOptions?: string;
  /** A `PreloadSettings` file. */
  settingsFile?: string;
  /** Where the processes record their side effects. With none, the group has its own, and closes it. */
  journal?: Journal;
  /** In place of Node: a program that starts it, and that ends all that it has started when we end. */
  wrapper?: string;
}

const KEPT_OUTPUT = 16_000;

/** Windows has exit codes in place of signals: Node's for an abort, and from here up the system's for a fault. */
const ABORTED = 134;
const FIRST_FAULT = 0xc000_0000;

/** A Node process with all that it starts. The group ends with its leader, and with us. */
export class ProcessGroup {
  /** The exit code; null after a signal. Rejects if Node cannot be started. */
  readonly exited: Promise<number | null>;
  private readonly child: ChildProcess;
  private tail = '';
  private ended = false;
  private wasKilled = false;

  constructor(context: RunnerContext, launch: Launch) {
    const journal = launch.journal ?? new Journal(context.scratch, 'process').create({ root: context.root });
    const releaseCleanup = startCrashCleanup();
    this.child = spawn(launch.wrapper ?? context.node, launch.args, {
      cwd: launch.folder,
      env: { ...environment(context, launch), [GUARD_VARIABLE]: journal.folder },
      // The fourth pipe tells the child when we end. Windows ends a child that is not detached by itself.
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    const { pid } = this.child;
    // Its children inherit the priority. This fails if it has ended, or is lower already.
    if (context.isBackground && pid)
      attempt(() => setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL));
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream
        ?.setEncoding('utf8')
        .on('data', (text: string) => (this.tail = (this.tail + text).slice(-KEPT_OUTPUT)));
    }
    const exited = new Promise<number | null>((resolve, reject) => {
      this.child.once('error', (error) => reject(codeOf(error) ? cannotStart(context.node, error) : error));
      this.child.once('close', (code) => resolve(IS_WINDOWS && this.isLikeSignal(code) ? null : code));
      this.child.once('exit', () => {
        this.kill();
        // A process that left the group can hold the pipes open for ever.
        setTimeout(() => this.child.stdio.forEach((stream) => stream?.destroy()), 500).unref();
      });
    });
    this.exited = exited.finally(() => {
      releaseCleanup();
      if (!launch.journal) journal.close();
    });
  }

  /** The end of what the processes printed. */
  get output(): string {
    return stripVTControlCharacters(this.tail);
  }

  killOn(signal: AbortSignal): void {
    const kill = (): void => this.kill();
    signal.addEventListener('abort', kill);
    this.child.once('close', () => signal.removeEventListener('abort', kill));
  }

  kill(): void {
    const { pid } = this.child;
    if (pid === undefined || this.ended) return;
    this.ended = true;
    if (!IS_WINDOWS) {
      // The whole group may have ended already.
      attempt(() => process.kill(-pid, 'SIGKILL'));
    } else if (this.child.exitCode === null && this.child.signalCode === null) {
      // What a leader that has ended leaves behind is ended when the journal is closed.
      this.wasKilled = true;
      endTreeSoon(pid).catch(() => this.child.kill());
    }
  }

  private isLikeSignal(code: number | null): boolean {
    return code === null || code === ABORTED || code >= FIRST_FAULT || (this.wasKilled && code !== 0);
  }
}

/** It also rejects where `execFile` itself would throw, as it does for some failures to start a program. */
async function endTreeSoon(pid: number): Promise<void> {
  await promisify(execFile)(...taskkill(pid), { windowsHide: true });
}

function environment(context: RunnerContext, launch: Launch): NodeJS.ProcessEnv {
  const given = { ...process.env, ...inOurCase(launch.variables) };
  const preload = preloadVariables(launch.settingsFile);
  const pathName = Object.keys(given).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const binaries = [launch.folder, context.root].map((folder) => path.join(folder, 'node_modules', '.bin'));
  return {
    ...given,
    ...preload,
    NODE_OPTIONS: [preload.NODE_OPTIONS, launch.nodeOptions, given.NODE_OPTIONS].filter(Boolean).join(' '),
    [EXIT_WITH_PARENT_VARIABLE]: IS_WINDOWS || launch.wrapper ? undefined : '1',
    [PARENT_VARIABLE]: IS_WINDOWS ? String(process.pid) : undefined,
    [INPUT_LOG_VARIABLE]: inputLogIn(context.scratch),
    [TESTS_VARIABLE]: context.tests && JSON.stringify({ root: context.root, tests: context.tests }),
    // As a package manager does for a script.
    [pathName]: [...binaries, given[pathName]].join(path.delimiter),
    CI: 'true',
    // A verdict is about the tests alone, and the caches of Babel and `esm` go by a file's date, not by its text.
    TS_NODE_TRANSPILE_ONLY: 'true',
    BABEL_DISABLE_CACHE: '1',
    ESM_DISABLE_CACHE: '1',
    // npm deletes its oldest log at each start, which a mutant's run may not do outside our own folder.
    npm_config_logs_dir: path.join(context.scratch, 'npm-logs'),
    // With it, a test runner below ours would take itself for a child of one.
    NODE_TEST_CONTEXT: undefined,
    ELECTRON_RUN_AS_NODE: undefined,
  };
}

/** On Windows `PATH` replaces `Path`, which in a plain object it would not. */
function inOurCase(variables: Record<string, string>): Record<string, string> {
  if (!IS_WINDOWS) return variables;
  const names = new Map(
    ['NODE_OPTIONS', ...Object.keys(process.env)].map((name) => [name.toUpperCase(), name]),
  );
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [names.get(name.toUpperCase()) ?? name, value]),
  );
}

export function cannotStart(node: string, error: Error): Refusal {
  return new Refusal(
    `Node could not be started as "${node}": ${error.message}.`,
    'Install Node 20.19 or later, and put it on the PATH.',
  );
}
