// Stores each measured signal with its `basis`, a digest of everything that the value depends on.
import * as z from 'zod';
import { readStored, store } from '../folder';
import type { ReviewedProject } from '../project';
import { MEASURED, type MeasuredSignals, type MeasuredName, type SignalReading } from './model';

const SCHEMAS: { [Name in MeasuredName]: z.ZodType<MeasuredSignals[Name]> } = MEASURED;

export async function readMeasured<Name extends MeasuredName>(
  project: ReviewedProject,
  name: Name,
): Promise<SignalReading<MeasuredSignals[Name]>> {
  const valueSchema: z.ZodType<MeasuredSignals[Name]> = SCHEMAS[name];
  const stored = await readStored(
    project.root,
    fileOf(name),
    z.object({ basis: z.string(), value: valueSchema }),
  );
  if ('state' in stored) return stored;
  const { basis, value } = stored.value;
  return { state: (await project.sources[name].isCurrent(basis)) ? 'fresh' : 'stale', value };
}

export async function measure<Name extends MeasuredName>(
  project: ReviewedProject,
  name: Name,
  earlier: SignalReading<MeasuredSignals[Name]>,
): Promise<SignalReading<MeasuredSignals[Name]>> {
  const measurement = await project.sources[name].measure(earlier.value);
  if (!project.dryRun) await store(project.root, fileOf(name), measurement);
  return { state: 'fresh', value: measurement.value };
}

function fileOf(name: string): string {
  return `signals/${name}.json`;
}
