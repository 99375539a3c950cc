// The main loop of a test worker that is a process of its own.
import { connect } from 'node:net';
import {
  SETTINGS_VARIABLE,
  SOCKET_VARIABLE,
  type FoundTests,
  type ImportRequest,
  type ResolvedImport,
  type ServedFiles,
  type WorkerSettings,
  type ProcessWorkerApi,
} from '../../core/protocol';
import { Switchboard } from '../../core/switchboard';
import { openChannel } from '../channel';
import { endProcessGroup } from '../exit-with-parent';
import { Guard } from '../guard/guard';
import { setUpReadLog, takeReadLog } from '../read-log';
import { WorkerRuntime, type FileRunner, type WorkerServices } from './runtime';

export interface ProcessServices extends WorkerServices {
  settings: WorkerSettings;
  /** Resolves when a fresh run's process would end: nothing is left that keeps Node alive. */
  untilIdle: () => Promise<void>;
}

interface WorkerOptions {
  hasOwnRealms?: boolean;
  isSingleUse?: boolean;
  resolve?: (request: ImportRequest) => ResolvedImport;
}

const address = process.env[SOCKET_VARIABLE] ?? '';
const settingsFile = process.env[SETTINGS_VARIABLE];
// They are for this process, and not for one that a test starts.
delete process.env[SOCKET_VARIABLE];
delete process.env[SETTINGS_VARIABLE];

/** Reports the tests that the runner found, and then runs jobs until it is stopped. */
export async function takeJobs(
  found: FoundTests,
  createRunner: (services: ProcessServices) => FileRunner,
  { hasOwnRealms = false, isSingleUse = false, resolve: resolveImport = () => 'unknown' }: WorkerOptions = {},
): Promise<void> {
  const guard = Guard.shared();
  if (!guard.awaitsExit) guard.note({ event: 'ending', ending: 'hooks ran' });
  const socket = connect(address);
  const untilIdle = (): Promise<void> =>
    new Promise((resolve) => {
      socket.unref();
      process.once('beforeExit', () => {
        socket.ref();
        resolve();
      });
    });
  let worker: WorkerRuntime | undefined;
  let served: ServedFiles = {};
  const api: ProcessWorkerApi = {
    serve(texts) {
      for (const [file, text] of Object.entries(texts))
        if (text === null) delete served[file];
        else served[file] = text;
    },
    configure(given) {
      served = given.served;
      // Source that a set-up file has loaded stays loaded, with whatever it keeps.
      const reusable = given.reusable && !isSingleUse && Switchboard.shared().served.size === 0;
      const imported = settingsFile ? takeReadLog(setUpReadLog(settingsFile)) : [];
      const settings = { ...given, reusable, imported };
      worker = new WorkerRuntime(
        settings,
        Switchboard.shared(),
        (services) => createRunner({ ...services, settings, untilIdle }),
        hasOwnRealms,
      );
    },
    async run(job) {
      if (!worker) throw new Error('The test worker was not configured.');
      // A run that fails does not wait until it is idle.
      return worker.run(job).finally(() => socket.ref());
    },
    resolveImports(requests) {
      const resolveAll = (): ResolvedImport[] => requests.map(resolveImport);
      return worker ? worker.unrecorded(resolveAll) : resolveAll();
    },
  };
  const channel = openChannel<{ hello(found: FoundTests): void }>(socket, api);
  channel.remote.hello(found).catch(() => undefined);
  await channel.closed;
  endProcessGroup();
}
