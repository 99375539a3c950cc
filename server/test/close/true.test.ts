// A witness holds on its own, on any machine and on any day.
import assert from 'node:assert/strict';
import { closed, plainRun, type Closed } from '../support/closing';
import { Project } from '../support/project';

describe('what a new test says is true', () => {
  const project = new Project(`
  --- tsconfig.json
  { "compilerOptions": { "strict": true, "module": "preserve", "target": "es2023", "skipLibCheck": true, "types": [] } }
  --- src/machine.ts
  declare const process: { env: Record<string, string>; platform: string };
  const { API_TOKEN } = process.env;
  const YEAR = new Date().getFullYear();
  export const header = (user: string) => 'Basic ' + btoa(user + ':' + API_TOKEN);
  export const hint = (user: string) => user + ':' + String(process.env.PIN).slice(0, 2);
  export const age = (born: number) => YEAR - born;
  export const price = (count: number) => (count * 1000).toLocaleString();
  export const job = (count: number) => process.platform + '-' + (count + 1);
  export const twice = (count: number) => count * 2;
  --- test/machine.test.ts
  import { expect, it } from 'vitest';
  import { age, header, hint, job, price, twice } from '../src/machine';
  it('gives something', () => {
    expect([header('a'), hint('a'), age(2000), price(5), job(1), twice(3)]).toHaveLength(6);
  });
  --- src/club.ts
  import { send } from './mail';
  import { Tier } from './tier';
  const ages = new Map<string, number>();
  export function register(name: string, years: number) { ages.set(name, years); }
  export const discount = (name: string) => (ages.get(name) ?? 0) * 2;
  export function warn(to: string, count: number) {
    if (count > 3) send(to);
  }
  export const fee = ({ tier }: { tier: Tier }) => (tier === Tier.Gold ? 0 : 5);
  export const left = (total: number, used: number) => total - Math.floor(used);
  --- src/flag.ts
  export class Flag {
    constructor(text: string) {
      if (text.length > 6) throw new RangeError('Too long.');
    }
  }
  --- test/flag.test.ts
  import { describe, expect, it } from 'vitest';
  import { Flag } from '../src/flag';
  describe('flags that do not throw', () => {
    it('takes a short one', () => {
      expect(() => new Flag('abcdef')).not.toThrow();
    });
  });
  --- src/tier.ts
  export enum Tier { Plain = 'plain', Gold = 'gold' }
  --- src/mail.ts
  export function send(to: string) { return to; }
  --- test/club.test.ts
  import { expect, it, vi } from 'vitest';
  import { discount, left, register, warn } from '../src/club';
  import { send } from '../src/mail';
  vi.mock('../src/mail');
  it('gives a discount', () => {
    register('ann', 30);
    expect(discount('ann')).toBeGreaterThan(0);
  });
  it('warns', () => {
    warn('ann', 9);
    expect(send).toHaveBeenCalled();
  });
  it('subtracts', () => expect(left(10, 3)).toBe(7));`).withVariables({
    API_TOKEN: 'token-of-this-machine',
    PIN: '4711',
  });
  let run: Closed;
  before(async () => {
    run = await closed(project, 'src/machine.ts', 'src/club.ts', 'src/flag.ts', '--write');
  });

  it('holds nothing made from a secret, the year at import, the locale or the platform', () => {
    assert.doesNotMatch(run.added, /header\(|hint\(|age\(|price\(|job\(/);
    assert.deepEqual(run.testFor('twice: * → /').body, ['expect(twice(3)).toBe(6);']);
  });

  it('keeps a step whose effect outlasts a trial', () => {
    const { call, original } = run.named('discount: * → /').gap!.witness!;
    const [, years] = /^register\('(?:\w+)', (\d+)\);\ndiscount\(/.exec(call)!;
    assert.equal(original, String(2 * Number(years)));
  });

  it('clears a mock that earlier tests have called', () => {
    assert.deepEqual(run.testFor('warn: > → >=').body, [
      'vi.mocked(send).mockClear();',
      "warn('ann', 3);",
      'expect(send).not.toHaveBeenCalled();',
    ]);
  });

  it('names and imports the members of an enum', () => {
    assert.match(run.added, /^import \{ Tier \} from '\.\.\/src\/tier';$/m);
    assert.match(run.added, /fee\(\{ tier: Tier\.Gold \}\)\)\.toBe\(0\)/);
  });

  it('says "rounds down" only of a result that is', () => {
    assert.doesNotMatch(run.testFor('left: floor → ceil').test, /round/);
  });

  it('puts no test of an error in a suite of what does not throw', () => {
    assert.match(project.read('test/flag.test.ts'), /^\}\);\n\n(?:describe.*\n {2})?it\(.*throws /m);
  });

  it('passes the test script', () => assert.ok(plainRun(project).passes));
});
