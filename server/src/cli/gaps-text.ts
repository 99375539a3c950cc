import path from 'node:path';
import {
  diffOf,
  foldGaps,
  plural,
  regionLine,
  tally,
  testName,
  totalsLine,
  type FileResult,
  type GapRun,
  type JudgedMutant,
  type Verdict,
} from '../gaps';
import { printable, type Paint } from './terminal';

/** Only what needs action: the gaps by function, what is unknown, and the totals. */
export function gapsText(run: GapRun, paint: Paint): string {
  const files = Object.entries(run.results.files);
  const mutants = files.flatMap(([, result]) => result.mutants);
  const totals = tally(mutants);
  const style = totals.survived + totals.unreached + totals.pending > 0 ? 'bold' : 'green';
  const closing = [
    paint(style, `${run.stopped ? 'Stopped. ' : ''}${totalsLine(totals)}.`),
    ...reasonLines(mutants),
    ...verificationLines(run, paint),
    ...Object.values(run.reports ?? {}).map((report) =>
      paint('dim', `Report: ${path.relative('.', report)}`),
    ),
  ];
  return `${[...files.flatMap(([file, result]) => gapBlocks(file, result, paint)), closing.join('\n')].join('\n\n')}\n`;
}

/** Everything about the one mutant of a replay. */
export function mutantText(run: GapRun, paint: Paint): string {
  const lines = Object.values(run.results.files).flatMap(({ source, mutants }) =>
    mutants.flatMap((mutant) => [
      paint('bold', `${placeOf(mutant)}  ${mutant.label}`),
      ...diffOf(source, mutant)
        .split('\n')
        .map((line) => paint(line.startsWith('+') ? 'green' : 'red', line)),
      printable(verdictLine(mutant)),
      ...(mutant.status === 'Survived'
        ? mutant.coveredBy.map((test) => paint('dim', `  passed: ${testName(test)}`))
        : []),
    ]),
  );
  return `${[...lines, ...verificationLines(run, paint)].join('\n')}\n`;
}

function gapBlocks(file: string, { source, mutants }: FileResult, paint: Paint): string[] {
  const bySymbol = new Map<string, string[]>();
  for (const gap of foldGaps(mutants)) {
    const [mutant] = gap.mutants;
    if (!mutant) continue;
    const { line, column } = gap.location.start;
    const what =
      gap.kind === 'survivor'
        ? `${paint('red', mutant.label)}  ${paint('dim', mutant.id)}`
        : paint('yellow', regionLine(source, gap));
    bySymbol.set(mutant.symbol, [
      ...(bySymbol.get(mutant.symbol) ?? []),
      `  ${`${line}:${column}`.padEnd(8)}${what}`,
    ]);
  }
  return Array.from(bySymbol, ([symbol, lines]) =>
    [paint('bold', symbol ? `${file}#${symbol}` : file), ...lines].join('\n'),
  );
}

function reasonLines(mutants: JudgedMutant[]): string[] {
  const counts = new Map<string | undefined, number>();
  for (const { status, reason } of mutants)
    if (status === 'Pending') counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return Array.from(counts, ([reason, count]) => printable(`  ${count} pending: ${reason}`));
}

function verificationLines({ verification }: GapRun, paint: Paint): string[] {
  if (!verification) return [];
  const { checked, disagreements } = verification;
  return [
    paint(
      disagreements.length > 0 ? 'red' : 'green',
      `Verified ${plural(checked, 'verdict')} in a fresh runner: ${plural(disagreements.length, 'disagreement')}.`,
    ),
    ...disagreements.map(({ mutant, plain }) =>
      printable(
        `  ${placeOf(mutant)}  ${mutant.label}  ${mutant.id}: reported ${mutant.status}, but the plain run says ${verdictLine(plain)}`,
      ),
    ),
  ];
}

function placeOf({ file, location: { start } }: JudgedMutant): string {
  return `${file}:${start.line}:${start.column}`;
}

function verdictLine({ status, killedBy, reason }: Verdict): string {
  return `${status}${killedBy ? ` by ${testName(killedBy)}` : ''}${reason ? `: ${reason}` : ''}`;
}
