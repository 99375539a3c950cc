// Detectors for the stored gap report, and for the code that it does not cover.
import { digest, plural, quote } from '../../text';
import { floorKey } from '../signals/floors';
import type { ReviewInput } from '../signals/review-input';
import { listOf, type GapReport, type JudgedFile } from '../signals/model';
import { atFiles, briefOn, withoutPlaces, type Detector, type Detection } from './detector';

export const gapRegression: Detector = {
  id: 'gap-regression',
  severity: 'high',
  signal: 'gaps',
  detect({ gaps, floors }) {
    const places = (gaps.value?.files ?? []).flatMap((file) =>
      file.functions.flatMap((judged) => {
        const floor = floors.functions[floorKey(file, judged)];
        if (!floor?.exceededAt || judged.undetected <= floor.least) return [];
        const name = judged.name ? quote(judged.name) : 'The code outside all functions';
        const text = `${name} had ${plural(floor.least, 'undetected mutant')}, and now has ${judged.undetected}.`;
        return { path: file.path, line: judged.line, column: 1, text };
      }),
    );
    if (places.length === 0) return undefined;
    return {
      ...listOf(places),
      detail: `The tests miss more than they did in ${plural(places.length, 'function')}.`,
      next: 'Restore the tests that were lost, or test the code that was added.',
      action: briefOn(`the new gaps in ${plural(places.length, 'function')}`),
    };
  },
};

export const survivingMutants: Detector = {
  id: 'surviving-mutants',
  severity: 'medium',
  signal: 'gaps',
  detect({ gaps: { value: report } }) {
    if (!report?.gaps.count) return undefined;
    const files = report.files.filter(({ places }) => places.length > 0);
    const stale = report.staleGaps;
    const howMany = stale < report.gaps.count ? stale : 'all';
    const staleness = stale > 0 ? ` The results for ${howMany} of them are stale.` : '';
    return {
      ...report.gaps,
      detail: `The tests leave ${plural(report.gaps.count, 'gap')} in ${plural(files.length, 'file')}.${staleness}`,
      next: "Follow each gap's directive, starting with the first.",
      action: briefOn(plural(report.gaps.count, 'gap')),
    };
  },
};

export const gapsMissing: Detector = {
  id: 'gaps-missing',
  severity: 'low',
  signal: 'gaps',
  detect(model) {
    const { gaps, sourceFiles } = model;
    if (gaps.value) return partsMissing(model, gaps.value);
    if (sourceFiles === 0 && model.hasOtherLanguages) return undefined;
    if (sourceFiles === 0)
      return {
        ...withoutPlaces(),
        detail: 'There is no source file here, so nothing has been judged.',
        next: "Open or name the project's folder.",
      };
    return {
      ...withoutPlaces(gaps.state),
      detail:
        gaps.state === 'damaged' ? 'The stored gap report is damaged.' : 'No run has looked for gaps yet.',
      ...offerRun(model, plural(sourceFiles, 'source file'), []),
    };
  },
};

export const gapsStale: Detector = {
  id: 'gaps-stale',
  severity: 'low',
  signal: 'gaps',
  detect(model) {
    const { value: report } = model.gaps;
    const outdated = [
      ...(report?.files ?? []).flatMap(({ path, staleBy }) =>
        staleBy === undefined
          ? []
          : { path, text: `${staleBy === path ? 'It' : quote(staleBy)} has changed.` },
      ),
      ...(report?.added ?? []).map((path) => ({ path, text: 'It is new.' })),
    ];
    const [problem] = model.doctor.value?.problems ?? [];
    if (!report) return undefined;
    if (outdated.length === 0)
      return (
        problem && {
          ...withoutPlaces(problem.cause),
          detail: `The gap report cannot be renewed. ${problem.cause}`,
          next: problem.fix,
        }
      );
    const files = outdated.map(({ path }) => path);
    return {
      ...atFiles(outdated),
      evidence: digest(JSON.stringify([report.digest, files])),
      detail: `The gap report is out of date for ${plural(files.length, 'file')}.`,
      ...offerRun(model, plural(files.length, 'outdated file'), files),
    };
  },
};

export const unownedCode: Detector = {
  id: 'unowned-code',
  severity: 'low',
  signal: 'gaps',
  detect({ gaps: { value: report } }) {
    if (!report?.unowned.count) return undefined;
    return {
      ...report.unowned,
      detail: `No test file owns ${plural(report.unowned.count, 'function')}.`,
      next: 'Name each in the "@owns" comment of a test file.',
      action: briefOn(plural(report.unowned.count, 'unowned function')),
    };
  },
};

function partsMissing(model: ReviewInput, { files, unjudged }: GapReport): Detection | undefined {
  const current = files.filter(({ staleBy }) => staleBy === undefined);
  const sumOf = ({ functions }: JudgedFile, key: 'unjudged' | 'pending'): number =>
    functions.reduce((sum, one) => sum + one[key], 0);
  const open = [
    ...unjudged.map((path) => ({ path, text: 'It has no results.' })),
    ...current
      .filter((file) => sumOf(file, 'unjudged') > 0)
      .map((file) => ({
        path: file.path,
        text: `No run has judged ${sumOf(file, 'unjudged')} of its mutants.`,
      })),
  ];
  const unproven = current.flatMap((file) => {
    const because = file.functions.find(({ pending }) => pending > 0)?.pendingBecause;
    return because === undefined
      ? []
      : {
          path: file.path,
          text: `The verdict on ${sumOf(file, 'pending')} of its mutants is unknown: ${quote(because)}`,
        };
  });
  const count = new Set([...open, ...unproven].map(({ path }) => path)).size;
  if (count === 0) return undefined;
  return {
    ...atFiles([...open, ...unproven]),
    detail: `The gap report leaves out all or part of ${plural(count, 'source file')}.`,
    // Runs on all files: the cache answers for the judged ones, and a file that cannot be judged is listed with the reason.
    ...(open.length > 0
      ? offerRun(model, `the rest of ${plural(open.length, 'file')}`, [])
      : { next: 'Fix the cause that is listed for each file.' }),
  };
}

/** A run that is sure to be refused is not offered. */
function offerRun(
  { doctor }: ReviewInput,
  what: string,
  targets: string[],
): Pick<Detection, 'next' | 'action'> {
  const [problem] = doctor.value?.problems ?? [];
  if (problem) return { next: `${problem.cause} ${problem.fix}` };
  return {
    next: 'Run the tests against the mutants.',
    action: { kind: 'run-gaps', summary: `Find the gaps in ${what}`, targets },
  };
}
