// A one-line summary of each signal, so that a signal that was not measured is not mistaken for a clean one.
import type { SignalName, SignalSummary } from '../../../../shared/health';
import { plural } from '../../text';
import type { Signals } from './review-input';
import type { SignalReading } from './model';

type Summary = Omit<SignalSummary, 'name'>;

const DESCRIBERS: Record<SignalName, (signals: Signals) => Summary> = {
  types: ({ types }) =>
    ofReading(types, 'The types have not been checked.', ({ errors, files, unknown }) =>
      partly(
        unknown,
        files > 0 ? `${plural(errors.count, 'error')} in ${plural(files, 'file')} checked.` : '',
      ),
    ),
  checks: ({ checks }) =>
    ofReading(checks, 'The changes have not been checked.', ({ introduced, unknown }) =>
      partly(
        unknown,
        unknown && introduced.count === 0
          ? ''
          : `${plural(introduced.count, 'finding')} introduced since the last commit.`,
      ),
    ),
  gaps: ({ gaps }) =>
    ofReading(gaps, 'There is no gap report.', ({ files, added, unjudged, gaps: { count } }) => {
      const stale = files.filter(({ staleBy }) => staleBy !== undefined).length;
      const judged = `${files.length} of ${plural(files.length + added.length + unjudged.length, 'file')}`;
      const unknown = files
        .flatMap(({ functions }) => functions)
        .reduce((sum, one) => sum + one.pending + one.unjudged, 0);
      const rest = unknown > 0 ? ` The verdict on ${plural(unknown, 'mutant')} is unknown.` : '';
      return {
        text: `${plural(count, 'gap')} in ${judged} judged${stale > 0 ? `, ${stale} of them stale` : ''}.${rest}`,
      };
    }),
  baseline: ({ baseline }) =>
    ofReading(baseline, 'TS Oracle has not run the tests.', (packages) => {
      const how = packages.some(({ failing }) => failing)
        ? 'failed'
        : packages.some(({ flaky }) => flaky)
          ? 'were flaky'
          : 'passed';
      return { text: `The tests ${how} when they last ran.` };
    }),
  doctor: ({ doctor }) =>
    ofReading(doctor, 'The set-up has not been checked.', ({ problems, drift }) => ({
      text:
        [...problems.map(({ cause }) => cause), ...drift.map(({ place }) => place.text)].join(' ') ||
        'No problem with the set-up.',
    })),
  config: ({ config }) => ({ state: 'fresh', text: config.problem?.cause ?? 'No problem with the config.' }),
  failures: ({ failures }) => ({
    state: 'fresh',
    text:
      failures.length > 0
        ? `${plural(failures.length, 'failure')} of commands that have not succeeded since.`
        : 'No command is failing.',
  }),
};

export function describeSignal(signals: Signals, name: SignalName): SignalSummary {
  return { name, ...DESCRIBERS[name](signals) };
}

function ofReading<Value>(
  reading: SignalReading<Value>,
  missing: string,
  describe: (value: Value) => Partial<Summary> & { text: string },
): Summary {
  if (reading.state === 'fresh' || reading.state === 'stale')
    return { state: reading.state, ...describe(reading.value) };
  return {
    state: reading.state,
    text: reading.state === 'missing' ? missing : 'The stored data is damaged.',
  };
}

function partly(unknown: string | undefined, known: string): Partial<Summary> & { text: string } {
  return unknown === undefined ? { text: known } : { state: 'unknown', text: `${known} ${unknown}`.trim() };
}
