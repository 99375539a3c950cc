// Which witnesses the search finds, and which it must not use.
import assert from 'node:assert/strict';
import { closed, plainRun, type Closed } from '../support/closing';
import { Project } from '../support/project';
import { install } from '../support/runners';

const TSCONFIG = `
  --- tsconfig.json
  { "compilerOptions": { "strict": true, "noUncheckedIndexedAccess": true, "module": "preserve", "target": "es2023", "skipLibCheck": true, "types": [] } }`;

describe('the search for witnesses', () => {
  const project = new Project(`${TSCONFIG}
  --- src/types.ts
  export interface Order { grams: number; zone: 'home' | 'abroad'; fragile?: boolean }
  --- src/shop.ts
  import type { Order } from './types';
  export function postage({ grams, zone, fragile }: Order) {
    return (zone === 'home' ? grams : grams * 3) + (fragile ? 50 : 0);
  }
  export function notify(send: (to: string, text: string) => void, to: string) {
    send(to, 'Shipped');
  }
  const isLong = (name: string) => name.length > 8;
  const label = (name: string) => (isLong(name) ? 'long' : 'short');
  export const describeAll = (names: string[]) => names.map(label).join();
  export const slug = (title: string) => title.trim().replace(' ', '-');
  export class Stack {
    private readonly items: number[] = [];
    push(item: number) { this.items.push(item); }
    get size() { return this.items.length; }
  }
  export function firstOf(names: string[]) {
    return { make: () => 1, first: names[0] === undefined ? undefined : { make: () => 1, name: names[0] + '!' } };
  }
  --- src/varying.ts
  export const stamp = (name: string) => ({ name: name + '.log', at: Date.now(), id: Math.random() });
  export const year = (offset: number) => new Date().getFullYear() + offset;
  export const hour = (date: Date) => date.getHours() + 1;
  export const toss = (bias: number) => Math.random() < 0.5 * bias;
  export const here = (name: string) => import.meta.url + '#' + name;
  --- src/typed.ts
  declare const checked: unique symbol;
  export type Id = string & { [checked]: true };
  export const isShort = (id: Id) => id.length < 4;
  export function size(value: string) {
    if (typeof value !== 'string') return -1;
    return value.length;
  }
  --- test/shop.test.ts
  import { describe, expect, it, vi } from 'vitest';
  import { describeAll, firstOf, notify, slug } from '../src/shop';

  it('notifies', () => {
    const send = vi.fn();
    const unused = 'x';
    notify(send, 'ops');
    expect(send).toHaveBeenCalled();
    expect(unused).toBe('x');
  });

  it('describes', () => {
    expect(describeAll(['tea', 'watermelon juice'])).toBe('short,long');
    expect(firstOf(['tea']).make()).toBe(1);
  });

  describe('slug', () => {
    it.each([['green tea', 'green-tea']])('%s', (title, expected) => {
      expect(slug(title)).toBe(expected);
    });
  });
  --- test/varying.test.ts
  import { expect, it } from 'vitest';
  import { here, hour, stamp, toss, year } from '../src/varying';

  it('gives something', () => {
    expect(stamp('a')).toBeDefined();
    expect(year(1)).toBeDefined();
    expect(hour(new Date('2024-01-15T12:00:00Z'))).toBeDefined();
    expect(toss(1)).toBeDefined();
    expect(here('a')).toBeDefined();
  });
  --- test/typed.test.ts
  import { expect, it } from 'vitest';
  import { isShort, size, type Id } from '../src/typed';

  it('measures', () => {
    expect(isShort('ab' as Id)).toBe(true);
    expect(isShort('abcdef' as Id)).toBe(false);
    expect(size('ab')).toBe(2);
  });`);
  let run: Closed;

  before(async () => {
    install(project, ['typescript']);
    run = await closed(project, '--write');
  });

  it('builds arguments from their types alone, also from those of another file', () => {
    assert.match(
      run.testFor('postage: * → /').body.join(),
      /^expect\(postage\(\{ grams: \d+, zone: 'abroad'/,
    );
    assert.match(run.testFor('postage: fragile → false').body.join(), /fragile: true/);
  });

  it('asserts on the calls to a mock, and keeps no spare statement', () => {
    assert.deepEqual(run.testFor("notify: 'Shipped' → ''").body, [
      'const send = vi.fn();',
      "notify(send, 'ops');",
      "expect(send).toHaveBeenCalledWith('ops', 'Shipped');",
    ]);
  });

  it('gets to a private function through what the module exports', () => {
    assert.match(
      run.testFor('isLong: > → >=').body.join(),
      /^expect\(describeAll\(\['.{8}'\]\)\)\.toBe\('short'\);$/,
    );
  });

  it('starts from the rows of a table, and puts the test in their suite', () => {
    assert.equal(run.testFor('slug: drop .trim()').test, 'ignores surrounding whitespace');
    assert.match(project.read('test/shop.test.ts'), /describe\('slug'(?:.*\n  .*|\n)+ignores surrounding/);
  });

  it('builds an object that no test has, and reads none of its private fields', () => {
    assert.deepEqual(
      run.testFor('Stack.push: body → {}').body.map((line) => line.replace(/\(\d+\);$/, '(N);')),
      ['const stack = new Stack();', 'stack.push(N);', 'expect(stack.size).toBe(N);'],
    );
    assert.doesNotMatch(run.added, /\.items/);
  });

  it('reads a part that may be absent so that the compiler accepts it', () => {
    assert.match(run.testFor("firstOf: '!' → ''").body.join(), /\.first\?\.name\)\.toBe\('tea!'\)/);
  });

  it('asserts nothing that depends on the time, the zone, chance or a path', () => {
    assert.deepEqual(run.testFor("stamp: '.log' → ''").body, ["expect(stamp('a').name).toBe('a.log');"]);
    for (const name of ['year: + → -', 'hour: + → -', "here: '#' → ''"])
      assert.match(
        run.whyOpen(name),
        /^No difference that a test could assert on/,
        `${name}: ${run.whyOpen(name)}`,
      );
    assert.doesNotMatch(run.added, /toss\(1\)/);
  });

  it('writes no cast, and says so where only one would do', () => {
    assert.doesNotMatch(run.added, /\bas\b/);
    assert.match(
      run.whyOpen('isShort: < → <='),
      /^No test calls this code in a way .* where `id.length` equals `4`\.$/,
    );
    assert.match(run.whyOpen("size: typeof value !== 'string' → false"), /with a cast\.$/);
  });

  it('leaves a project that compiles and passes', async () => {
    const checked = await Promise.all(
      ['shop', 'varying', 'typed'].map((name) => project.run('validate', `test/${name}.test.ts`)),
    );
    for (const { stdout } of checked) assert.doesNotMatch(stdout, /TS\d{4}/);
    assert.ok(plainRun(project).passes);
  });
});
