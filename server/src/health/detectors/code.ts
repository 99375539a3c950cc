// What the compiler and the rules say of the code.
import { plural } from '../../text';
import { asOf, briefOn, type Detector } from './detector';

export const typeErrors: Detector = {
  id: 'type-errors',
  severity: 'high',
  signal: 'types',
  detect({ types }) {
    const { errors } = types.value ?? {};
    if (!errors?.count) return undefined;
    return {
      ...errors,
      detail: `The compiler reports ${plural(errors.count, 'error')}${types.value?.isCutShort ? `, as far as is known. ${types.value.unknown}` : asOf(types)}`,
      next: 'Correct the first; others may follow from it.',
      action: briefOn(plural(errors.count, 'type error')),
    };
  },
};

export const introducedFindings: Detector = {
  id: 'introduced-findings',
  severity: 'medium',
  signal: 'checks',
  detect({ checks }) {
    const { introduced } = checks.value ?? {};
    if (!introduced?.count) return undefined;
    return {
      ...introduced,
      detail: `The changes since the last commit introduce ${plural(introduced.count, 'finding')}${asOf(checks)}`,
      next: 'Fix them before you commit.',
      action: briefOn(plural(introduced.count, 'introduced finding')),
    };
  },
};

export const ignoresGrowing: Detector = {
  id: 'ignores-growing',
  severity: 'low',
  signal: 'checks',
  detect({ checks, floors }) {
    const { ignores } = checks.value ?? {};
    if (!ignores || !floors.ignores?.exceededAt) return undefined;
    return {
      ...ignores,
      detail: `Ignore comments have grown from ${floors.ignores.least} to ${ignores.count}${asOf(checks)}`,
      next: 'Read their reasons, and remove each that a test or a fix can replace.',
      action: briefOn(plural(ignores.count, 'ignore comment')),
    };
  },
};
