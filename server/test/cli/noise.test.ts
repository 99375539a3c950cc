import assert from 'node:assert/strict';
import { Project, type StoredMutant } from '../support/project';

const SHOP = `
  --- src/shop.ts
  export function fee(total: number, coupon?: string) {
    console.debug('fee for', total);
    if (coupon === 'FREE' && total > 0) {
      return Math.min(total * 2, 3) - 3;
    }
    return total > 100 ? 100 : total;
  }
  export function order(count: number, notify: (event: object) => void) {
    if (count > 99) throw new RangeError('too many');
    notify({ kind: 'order', count: count + 1 });
    return count;
  }
  --- src/shop.test.ts
  import { expect, it } from 'vitest';
  import { fee, order } from './shop';
  it('caps', () => expect([fee(20), fee(200)]).toEqual([20, 100]));
  it('orders', () => expect(order(1, () => {})).toBe(1));`;

const CONFIG = '\uFEFF{\r\n  // ours\r\n  "gaps": { "workers": 1 }\r\n}\r\n';
const REASON = 'by <b>hand</b>, `see` ::error::\u001b[31m\nthe wiki';

describe('gaps that are not worth a test', () => {
  const project = new Project(SHOP);
  const named = (label: string): StoredMutant =>
    project.stored().find(({ description }) => description === label) ?? assert.fail(label);
  const gaps = async (...args: string[]) => (await project.run('gaps', ...args)).stdout;
  const linesOf = (text: string) =>
    text.match(/(?<=^ {2}\d+:\d+ ).*/gm)?.map((line) => line.replace(/\[\w{12}/, '[id')) ?? [];
  let first: Awaited<ReturnType<Project['run']>>;

  before(async () => {
    project.write({ 'ts-oracle.json': CONFIG });
    first = await project.run('gaps');
  });

  it('are left out of a list that has one line for each cause, by what is at stake', () => {
    assert.match(first.stdout, /^3 gaps in 29 mutants: .*, 1 ignored\. Folded away: 1 minor\.$/m);
    assert.deepEqual(linesOf(first.stdout), [
      'branch-never-taken: count > 99 → false · add a test where count > 99 is true [id +2]',
      "not-distinguished: skip notify({ kind: 'order', count: coun… · add a test that asserts on what notify({ kind: 'order', count: count + … [id +4]",
      "branch-never-taken: coupon === 'FREE' && total > 0 → false · add a test where coupon === 'FREE' && total > 0 is true [id +7]",
    ]);
    assert.equal(first.stderr.match(/^src\/shop\.ts:\d+ /gm)?.length, 3);
  });

  it('are marked in results.json', () => {
    const equivalent = project.stored().filter(({ statusReason }) => statusReason?.startsWith('equivalent'));
    assert.deepEqual(
      equivalent.map(({ description, status, location, gap }) => [
        description,
        status,
        location.start.line,
        gap,
      ]),
      [['> → >=', 'Ignored', 6, undefined]],
    );
    assert.equal(named("'fee for' → ''").gap?.minor, 'logging');
    assert.equal(named('min → max').gap?.cause, named("'FREE' → ''").gap?.cause);
    assert.equal(new Set(project.stored().flatMap(({ gap }) => gap?.cause ?? [])).size, 4);
  });

  it('refuses to accept what is no gap, or without a reason, and then writes nothing', async () => {
    const { id } = named('min → max');
    for (const [message, ...args] of [
      [/no mutant "nope"/, id, 'nope', '--reason', 'x'],
      [/is Killed, and so no gap/, named('body → {}').id, '--reason', 'x'],
      [/reason is empty/, id, '--reason', ' '],
    ] as const) {
      const { code, stderr } = await project.run('accept', ...args);
      assert.match(stderr, message);
      assert.equal(code, 2);
    }
    assert.equal(project.read('ts-oracle.json'), CONFIG);
  });

  it('accepts the whole gap of a mutant at once, and keeps the config and the cache', async () => {
    await project.run('accept', named('min → max').id, '--reason', 'at first');
    const { stdout } = await project.run('accept', named('min → max').id, '--reason', REASON);
    assert.match(stdout, /^Accepted 1 gap in ts-oracle\.json:\n {2}src\/shop\.ts#fee: coupon === 'FREE'/);
    assert.match(
      project.read('ts-oracle.json'),
      /^\uFEFF\{\r\n {2}\/\/ ours\r\n {2}"gaps": \{ "workers": 1,\r\n(?:.*\r\n){5}$/,
    );
    for (const { status, statusReason } of [named('min → max'), named("'FREE' → ''")])
      assert.deepEqual([status, statusReason], ['Ignored', REASON]);
    assert.match(
      project.read('.ts-oracle/gaps/summary.md'),
      /^2 gaps in .* Folded away: 1 minor and 1 accepted\.$/m,
    );
    assert.doesNotMatch(project.read('.ts-oracle/gaps/index.html'), /<b>hand/);

    const run = await project.run('gaps', '--all');
    assert.doesNotMatch(run.stderr, /Starting the test runner/);
    assert.match(run.stdout, /^Since the last run: 0 closed, 0 new\.$/m);
    assert.match(run.stdout, /^ {2}2:3 .* · minor: logging /m);
    assert.ok(
      run.stdout.includes('· accepted: by <b>hand</b>, `see` ::error::\\u001b[31m\\nthe wiki'),
      run.stdout,
    );
  });

  it('keeps a gap accepted where its code is moved and reformatted, but not in a copy', async () => {
    const source = project.read('src/shop.ts');
    const moved = `// Moved.\n${source.replaceAll("'", '"').replaceAll(';', '').replace(' && ', '\n&& ')}`;
    project.write({ 'src/fees.ts': moved, 'src/shop.ts': "export * from './fees';\n" });
    assert.match(await gaps(), /^2 gaps in .* Folded away: 1 minor and 1 accepted\.$/m);
    assert.equal(named('min → max').status, 'Ignored');

    project.write({ 'src/shop.ts': source });
    await gaps();
    assert.deepEqual(
      project
        .stored()
        .flatMap(({ description, file, status }) => (description === 'min → max' ? [[file, status]] : [])),
      [
        ['src/fees.ts', 'NoCoverage'],
        ['src/shop.ts', 'Ignored'],
      ],
    );
  });

  it('fails a gate only with --all, and annotates only then', async () => {
    const gate = (...args: string[]) =>
      project.run('gaps', 'src/shop.ts#fee', '--fail-on-gaps', '--format', 'github', ...args);
    const [plain, all] = [await gate(), await gate('--all')];
    assert.deepEqual([plain.code, plain.stdout.match(/^::\w+/gm)], [0, null]);
    assert.deepEqual([all.code, all.stdout.match(/^::\w+/gm)], [1, ['::notice']]);
  });

  it('names an entry whose code is gone', async () => {
    const source = project.read('src/shop.ts');
    project.delete('src/fees.ts');
    project.write({ 'src/shop.ts': source.replace(/if \(coupon[^}]*\}/, '') });
    assert.match((await project.run('gaps')).stderr, /no code for 1 accepted gap: src\/shop\.ts#fee coupon/);
    project.write({ 'src/shop.ts': source });
  });

  it('shows a gap again when its entry is removed', async () => {
    project.write({ 'ts-oracle.json': CONFIG });
    const { gaps: counts } = JSON.parse(await gaps('src/shop.ts#fee', '--json'));
    assert.deepEqual(counts, { open: 1, minor: 1, accepted: 0 });
  });

  it('prints the top of a long list, and all of it with --all', async () => {
    const many = Array.from({ length: 23 }, (_, at) => `export const f${at} = () => ${at};`);
    project.write({ 'src/many.ts': many.join('\n') });
    const top = await gaps('src/many.ts');
    assert.equal(linesOf(top).length, 20);
    assert.match(top, /^… and 3 more/m);
    assert.equal(linesOf(await gaps('src/many.ts', '--all')).length, 23);
  });
});
