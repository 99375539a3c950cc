import crypto from 'node:crypto';
import { intercept } from '../../core/intercept';
import { ScopedFlag } from '../../core/scoped-flag';

/** On during work of the runner's whose use of chance no test can see. */
export const unnoted = new ScopedFlag();

/** Calls `note` with the name of each nondeterministic source as it is used. A realm has its own copy of only the first two. */
export function watchNondeterministicSources(
  note: (source: string) => void,
  realm?: typeof globalThis,
): void {
  const { Math, Date } = realm ?? globalThis;
  const sources: [label: string, owner: object, names: string[]][] = [
    ['Math', Math, ['random']],
    ['Date', Date, ['now']],
    ['crypto', crypto, ['randomUUID', 'randomBytes', 'randomInt', 'randomFillSync']],
    ['crypto', Object.getPrototypeOf(crypto.webcrypto), ['randomUUID', 'getRandomValues']],
    ['performance', performance, ['now']],
  ];
  for (const [label, owner, names] of realm ? sources.slice(0, 2) : sources) {
    for (const name of names) {
      const source = `${label}.${name}()`;
      intercept(owner, name, (proceed) => {
        if (!unnoted.isOn) note(source);
        return proceed();
      });
    }
  }
}
