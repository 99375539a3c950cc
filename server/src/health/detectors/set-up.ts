// Detectors for problems in TS Oracle's own set-up.
import { CONFIG_FILE } from '../../config';
import { groupBy } from '../../group-by';
import { quote } from '../../text';
import { listOf } from '../signals/model';
import { briefOn, withoutPlaces, type Detector } from './detector';

const REPEATS = 3;
const WITHIN_MS = 7 * 24 * 3_600_000;

export const doctorEscalation: Detector = {
  id: 'doctor-escalation',
  severity: 'high',
  signal: 'failures',
  detect({ failures, time }) {
    const recent = failures.filter((one) => Date.parse(time) - Date.parse(one.time) < WITHIN_MS);
    // Durations, ports and process ids differ from one time to the next.
    const alike = groupBy(recent, ({ command, cause }) => [
      `${command} ${cause.replace(/(?<=^|[\s:(])\d+\b/g, '0')}`,
    ]);
    const repeated = [...alike]
      .filter(([, same]) => same.length >= REPEATS)
      .toSorted((a, b) => b[1].length - a[1].length);
    const [, same = []] = repeated[0] ?? [];
    const last = same.at(-1);
    if (!last) return undefined;
    const fix =
      last.fix ?? 'This is a fault in TS Oracle. Please report it, with .ts-oracle/logs/errors.jsonl.';
    return {
      ...withoutPlaces(...repeated.map(([key]) => key).toSorted()),
      detail: `${quote(last.command)} has failed ${same.length} times in the same way: ${quote(last.cause)}`,
      next: `${fix} Then run it again.`,
      action: briefOn('the failure that keeps coming back'),
    };
  },
};

export const compilerDrift: Detector = {
  id: 'compiler-drift',
  severity: 'medium',
  signal: 'doctor',
  detect({ doctor }) {
    const { drift = [] } = doctor.value ?? {};
    if (!drift[0]) return undefined;
    const places = drift.map(({ place }) => place);
    return {
      ...listOf(places),
      detail: 'The TypeScript that is installed is not the one that is declared.',
      next: drift[0].fix,
      action: { kind: 'install', summary: 'Install the declared packages' },
    };
  },
};

export const configInvalid: Detector = {
  id: 'config-invalid',
  severity: 'medium',
  signal: 'config',
  detect({ config: { problem } }) {
    if (!problem) return undefined;
    const { line, column, text } = problem.at ?? { line: 1, column: 1, text: problem.cause };
    return {
      ...listOf([{ path: CONFIG_FILE, line, column, text: quote(text) }], [text]),
      detail: `${CONFIG_FILE} is not valid, so nothing is measured or run.`,
      next: problem.fix,
      action: { kind: 'edit', summary: `Correct ${CONFIG_FILE}` },
    };
  },
};
