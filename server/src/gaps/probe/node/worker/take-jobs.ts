// The side of a host that is a whole process of its runner.
import { connect } from 'node:net';
import { openChannel } from '../channel';
import { Guard } from '../guard/guard';
import { Host, type FileRunner, type HostServices } from './test-worker';
import { setUpReadLog, takeReadLog } from '../read-log';
import { endProcessGroup } from '../exit-with-parent';
import {
  SETTINGS_VARIABLE,
  SOCKET_VARIABLE,
  type FoundTests,
  type WorkerSettings,
  type ProcessHostApi,
  type ProcessSessionApi,
} from '../../core/protocol';
import { Switchboard } from '../../core/switchboard';

export interface ProcessServices extends HostServices {
  settings: WorkerSettings;
  /** Resolves when a plain run's process would end: nothing is left that keeps Node alive. */
  untilIdle: () => Promise<void>;
}

const address = process.env[SOCKET_VARIABLE] ?? '';
const settingsFile = process.env[SETTINGS_VARIABLE];
// They are for this process, and not for one that a test starts.
delete process.env[SOCKET_VARIABLE];
delete process.env[SETTINGS_VARIABLE];

/** Says what the runner found, and then runs jobs until it is stopped. */
export async function takeJobs(
  found: FoundTests,
  createRunner: (services: ProcessServices) => FileRunner,
  { isSandboxed = false, isSingleUse = false } = {},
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
  let host: Host | undefined;
  const api: ProcessHostApi = {
    configure(given) {
      // Source that a set-up file has loaded stays loaded, with whatever it keeps.
      const reusable = given.reusable && !isSingleUse && Switchboard.shared().served.size === 0;
      const imported = settingsFile ? takeReadLog(setUpReadLog(settingsFile)) : [];
      const settings = { ...given, reusable, imported };
      host = new Host(
        settings,
        Switchboard.shared(),
        (services) => createRunner({ ...services, settings, untilIdle }),
        isSandboxed,
      );
    },
    async run(job) {
      if (!host) throw new Error('The host was not configured.');
      // A run that fails does not wait until it is idle.
      return host.run(job).finally(() => socket.ref());
    },
  };
  const channel = openChannel<ProcessSessionApi>(socket, api);
  channel.remote.hello(found).catch(() => undefined);
  await channel.closed;
  endProcessGroup();
}
