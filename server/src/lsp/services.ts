import type { ChangeChecks } from './checks/change-checks';
import type { DiskWatch } from './disk-watch';
import type { LiveLink } from './gaps/live';
import type { Publisher } from './publisher';
import type { Runs } from './gaps/runs';
import type { TypeChecks } from './types/checks';

/** The parts of the server that last from one message to the next. */
export interface Services {
  typeChecks: TypeChecks;
  changeChecks: ChangeChecks;
  publisher: Publisher;
  diskWatch: DiskWatch;
  live: LiveLink;
  runs: Runs;
}
