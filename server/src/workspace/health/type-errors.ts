import path from 'node:path';
import { version } from '../../../../package.json';
import type { LocatedMessage } from '../../../../shared/health';
import { listOf, type SignalSource, type MeasuredSignals } from '../../health';
import { isCompilerConfig, isOutside, relativeTo, withSlashes } from '../../files';
import { Refusal } from '../../refusal';
import { digest, firstOf, quote } from '../../text';
import { installedVersion, isAsSeen, type Footprint } from '../../types';
import { Compilers } from '../threads/compilers';
import { isBelow, type Subject } from './subject';

const MOST_NAMED = 5;

/** The errors of every config, in the files as they are saved. */
export function typeErrorGauge(subject: Subject): SignalSource<MeasuredSignals['types']> {
  const { root, own, config } = subject;
  const configs = own.filter(isCompilerConfig).map((file) => withSlashes(path.join(root, file)));
  const compilers = configs.map((file) => installedVersion(path.dirname(file)));
  const setUp = digest(
    JSON.stringify([version, configs, subject.notInstalled, compilers, config.exclude, config.types]),
  );
  return {
    async measure(earlier) {
      const { footprint, ...found } = await askCompilers(subject, configs);
      // If the compiler is missing, as during an install, the earlier errors still stand.
      const value =
        found.isCutShort && found.errors.count === 0 && earlier
          ? { ...found, errors: earlier.errors }
          : found;
      return { value, basis: `${footprint ? setUp : ''}\n${JSON.stringify(footprint ?? [])}` };
    },
    async isCurrent(basis) {
      const [measuredWith, footprint = '[]'] = basis.split('\n');
      return measuredWith === setUp && isAsSeen(JSON.parse(footprint));
    },
  };
}

/** After a refusal there is no footprint, so that the next review tries again. */
async function askCompilers(
  { root, config, isExcluded, notInstalled, signal }: Subject,
  first: string[],
): Promise<MeasuredSignals['types'] & { footprint?: Footprint }> {
  // The editor's compilers hold unsaved text and must stay responsive, so these are separate.
  const compilers = new Compilers();
  const seconds = config.types?.timeoutSeconds;
  const options = { overlays: new Map(), signal, timeoutMs: seconds && seconds * 1000 };
  const [configs, checked] = [new Set(first), new Set<string>()];
  const [places, looks] = [new Map<string, LocatedMessage>(), new Map<string, Footprint[number]>()];
  const refusals: Refusal[] = [];
  const isOurs = (file: string): boolean => {
    const name = relativeTo(root, file);
    return !isOutside(name) && !isExcluded(name) && !isBelow(notInstalled, name);
  };
  try {
    for (const file of configs) {
      const answer = await compilers.ask('errorsOf', { file }, options).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(error);
      });
      if (!answer) continue;
      for (const reference of answer.references.filter(isOurs)) configs.add(reference);
      for (const one of answer.files.filter(isOurs)) checked.add(one);
      for (const look of answer.footprint) looks.set(String(look), look);
      for (const { file: at, range, code, message } of answer.errors.filter((error) => isOurs(error.file))) {
        const place = {
          path: relativeTo(root, at),
          ...range.start,
          text: `TS${code} ${quote(message.split('\n')[0] ?? '')}`,
        };
        places.set(JSON.stringify(place), place);
      }
    }
  } finally {
    compilers.release();
  }
  const errors = [...places.values()];
  const [refusal] = refusals;
  const unknown = [
    refusal && `${refusal.message} ${refusal.fix}`,
    first.length === 0 && notInstalled.length === 0 && 'There is no tsconfig.json, so no types were checked.',
    notInstalled.length > 0 &&
      `Not looked at, as their packages are not installed: ${firstOf(
        notInstalled.map((folder) => quote(folder)),
        MOST_NAMED,
      ).join(', ')}.`,
  ];
  return {
    errors: listOf(errors),
    files: checked.size,
    isCutShort: refusal !== undefined,
    unknown: unknown.filter(Boolean).join(' ') || undefined,
    footprint: refusal ? undefined : [...looks.values()],
  };
}
