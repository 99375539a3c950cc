import crypto from 'node:crypto';
import { intercept } from '../intercept';

/** Calls `note` with the name of each source of chance as it is used. */
export function watchChance(note: (source: string) => void): void {
  const sources: [label: string, owner: object, names: string[]][] = [
    ['Math', Math, ['random']],
    ['crypto', crypto, ['randomUUID', 'randomBytes', 'randomInt', 'randomFillSync']],
    ['crypto', Object.getPrototypeOf(crypto.webcrypto), ['randomUUID', 'getRandomValues']],
    ['Date', Date, ['now']],
    ['performance', performance, ['now']],
  ];
  for (const [label, owner, names] of sources) {
    for (const name of names) {
      const source = `${label}.${name}()`;
      intercept(owner, name, (proceed) => (note(source), proceed()));
    }
  }
}
