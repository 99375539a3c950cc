import { covers, type Ref } from '../refs';
import type { ProjectState } from '../sources';
import { countsOf, unlessChecked, type Domain, type FieldValues } from './domain';

const OF_FINDINGS = ['findingCount', 'findings', 'rules', 'notCovered'];

export const checks: Domain = {
  name: 'checks',
  description: 'what the rules that need no compiler find, new or not',
  schemas: {
    summary: ['fileCount', 'lines', 'functionCount', 'findingCount', 'rules', 'notCovered'],
    findings: ['findingCount', 'findings', 'notCovered'],
    metrics: ['fileCount', 'lines', 'functionCount', 'functions'],
  },
  unfitFor: unlessChecked,

  async measure(ref, state, fields) {
    const found = fields.some((field) => OF_FINDINGS.includes(field)) ? await findingsOf(ref, state) : {};
    if (typeof found === 'string' || fields.every((field) => OF_FINDINGS.includes(field))) return found;
    const metrics = await metricsOf(ref, state);
    return typeof metrics === 'string' ? metrics : { ...found, ...metrics };
  },
};

async function findingsOf(ref: Ref, state: ProjectState): Promise<FieldValues> {
  const [all, checked, files] = [await state.findings(), await state.graph(), new Set(ref.checkedFiles)];
  const notCovered = [
    ...all.notCovered.filter(({ path }) => files.has(path)),
    ...ref.checkedFiles
      .filter((path) => state.isChecked(path) && !checked.has(path))
      .map((path) => ({
        path,
        reason: 'The config excludes it.',
      })),
  ];
  if (!ref.finding && files.size > 0 && notCovered.length >= files.size)
    return `The code could not be checked: ${notCovered[0]?.reason}`;
  const findings = ref.finding
    ? [ref.finding]
    : all.findings.filter(
        ({ path, range }) => ref.kind === 'project' || (files.has(path) && covers(ref, range)),
      );
  return {
    findings,
    findingCount: findings.length,
    rules: countsOf(findings.map(({ rule }) => rule)),
    notCovered,
  };
}

async function metricsOf(ref: Ref, state: ProjectState): Promise<FieldValues> {
  const metrics = await state.metricsOf(ref.checkedFiles);
  if (ref.checkedFiles.length > 0 && metrics.size === 0) return 'The code does not parse, or cannot be read.';
  const functions = ref.checkedFiles.flatMap((path) =>
    (metrics.get(path)?.functions ?? [])
      .filter(({ range }) => covers(ref, range))
      .map((one) => ({ path, ...one })),
  );
  const lengths =
    ref.declaration?.ranges.map(({ start, end }) => end.line - start.line + 1) ??
    Array.from(metrics.values(), ({ lines }) => lines);
  return {
    fileCount: metrics.size,
    lines: lengths.reduce((sum, length) => sum + length, 0),
    functions,
    functionCount: functions.length,
  };
}
