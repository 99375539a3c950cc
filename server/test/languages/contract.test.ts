// What holds for every language.
import assert from 'node:assert/strict';
import { CHECKED_ON_SAVE } from '../../../client/src/lsp/languages';
import { LANGUAGES } from '../../src/checks';
import { checkJson, checkTexts, listed } from '../support/checks';
import { Project } from '../support/project';
import { SAMPLES } from './samples';

const times = (count: number, make: (number: number) => string) =>
  Array.from({ length: count }, (_, n) => make(n));

for (const { name: language } of LANGUAGES) {
  describe(`the checks of ${language}`, () => {
    const samples = SAMPLES[language];
    const { fn, comment, wrong } = samples;
    const [a, b, c] = ['a', 'b', 'c'].map((name) => samples.fileOf(name));
    /** Each module with its imports, and then its code. */
    const project = (
      modules: Record<string, [imports: string[], body?: string]>,
    ): Record<string, string> => ({
      ...samples.manifests,
      ...samples.linking?.(
        Object.fromEntries(Object.entries(modules).map(([name, [imports]]) => [name, imports])),
      ),
      ...Object.fromEntries(
        Object.entries(modules).map(([name, own]) => [samples.fileOf(name), samples.module(name, ...own)]),
      ),
    });
    const holding = (body: string) => project({ a: [[], body] });
    const found = async (before: Record<string, string>, after: Record<string, string>, all = false) =>
      listed(await checkTexts(before, after, { all }));
    const rulesIn = async (before: string, after: string) =>
      (await checkTexts(holding(before), holding(after))).findings.map(({ rule }) => rule);
    /** Something for each rule that the language has. */
    const messy = (name: string) =>
      samples.long(`${name}One`) +
      samples.long(`${name}Two`) +
      (fn?.of(
        name,
        ['a'],
        times(10, (n) => fn.branch(n)),
      ) ?? '');

    it('report a syntax error once, and not again as it stays or is corrected', async () => {
      for (const text of wrong) {
        assert.deepEqual(await rulesIn('', text), ['syntax/error'], text);
        assert.deepEqual(await rulesIn(text, `${comment} Why.\n${text}`), [], text);
        assert.deepEqual(await rulesIn(messy('f') + text, messy('f')), [], text);
      }
    });

    it('take valid code for valid', async () => {
      for (const text of samples.unusual) {
        const { status, coverage } = await checkTexts(holding(''), holding(text));
        assert.deepEqual([status, coverage.gaps, coverage.filesCovered], ['clean', [], 1], text);
      }
    });

    if (fn) {
      const sized = {
        cyclomatic: (over: number) =>
          fn.of(
            'f',
            ['a'],
            times(9 + over, (n) => fn.branch(n)),
          ),
        parameters: (over: number) =>
          fn.of(
            'f',
            times(5 + over, (n) => `a${n}`),
            [fn.step(0)],
          ),
        nesting: (over: number) => fn.of('f', ['a'], fn.nested(4 + over)),
        length: (over: number) =>
          fn.of(
            'f',
            ['a'],
            times((language === 'python' ? 99 : 98) + over, (n) => fn.step(n)),
          ),
      };
      for (const [metric, of] of Object.entries(sized)) {
        it(`hold complexity/${metric} to its limit, and report only growth`, async () => {
          assert.deepEqual(await rulesIn('', of(0)), []);
          assert.deepEqual(await rulesIn(of(0), of(1)), [`complexity/${metric}`]);
          assert.deepEqual(await rulesIn(of(1), of(2)), [`complexity/${metric}`]);
          assert.deepEqual(await rulesIn(of(2), of(1)), []);
        });
      }

      it('honour an ignore comment that has a reason', async () => {
        const ignored = (reason: string) =>
          `${comment} ts-oracle-ignore complexity/nesting${reason}\n${sized.nesting(1)}`;
        assert.deepEqual(await rulesIn('', ignored(': a table')), []);
        assert.deepEqual(await rulesIn('', ignored('')), ['complexity/nesting']);
        assert.deepEqual(await rulesIn('', ignored(': a table') + sized.nesting(1).replace('f(', 'g(')), [
          'complexity/nesting',
        ]);
      });
    }

    it('report a copy in another style, at the newer one', async () => {
      const before = project({ a: [[]], b: [[], samples.long('One')] });
      const after = project({ a: [[], samples.restyle(samples.long('Two'))], b: [[], samples.long('One')] });
      assert.deepEqual(
        (await found(before, after)).map((one) => one.replace(/:\d+$/, '')),
        [`duplicate/${fn ? 'body' : 'region'} ${a}`],
      );
    });

    it('report the import that closes a cycle', async () => {
      const [open, closed] = [[], ['a']].map((last) => project({ a: [['b']], b: [['c']], c: [last] }));
      const { findings } = await checkTexts(open, closed);
      assert.deepEqual(await found(open, closed), [`graph/cycle ${c}:2`]);
      assert.deepEqual(
        findings[0].related?.map(({ path }) => path),
        [a, b],
      );
      assert.deepEqual(await found(closed, closed, true), [`old graph/cycle ${a}:2`]);
    });

    it('report nothing for a rename, a move or a new layout', async () => {
      const before = project({ a: [['b'], messy('f')], b: [['a']] });
      assert.ok((await found(before, before, true)).length >= 2);
      for (const after of [
        project({ c: [['b'], messy('f')], b: [['c']] }),
        project({ a: [['b']], b: [['a'], messy('f')] }),
        project({ a: [['b'], messy('renamed')], b: [['a']] }),
        project({ a: [['b'], samples.restyle(messy('f'))], b: [['a']] }),
        { ...before, [a]: `\uFEFF${before[a].replaceAll('\n', '\r\n')}` },
      ]) {
        const result = await checkTexts(before, after);
        assert.deepEqual([result.status, listed(result)], ['clean', []]);
      }
    });

    it('leave out vendored and generated code, and a language that is off', async () => {
      const before = holding('');
      const text = samples.module('a', [], wrong[0]);
      const off = { 'ts-oracle.json': JSON.stringify({ checks: { languages: { [language]: false } } }) };
      for (const more of [
        ...samples.leftOut.map((file) => ({ [file]: text })),
        ...(samples.generatedHeader ? [{ [a]: samples.generatedHeader + text }] : []),
        { ...off, [a]: text },
      ]) {
        const { status, coverage } = await checkTexts(before, { ...before, ...more });
        assert.deepEqual([status, coverage.filesConsidered], ['clean', 0], Object.keys(more).join());
      }
    });

    it('refuse what is nested too deep', async () => {
      const { status, coverage } = await checkTexts(
        holding(''),
        holding('('.repeat(5000) + ')'.repeat(5000)),
      );
      assert.equal(status, 'incomplete');
      assert.match(coverage.gaps[0].reason, /nested more than 256 levels/);
    });

    it('work on the worktree, the index, a commit and an overlay, with no package.json', async () => {
      const repository = new Project(project({ a: [['b']], b: [[]] }), { vitest: null });
      repository.delete('package.json');
      repository.commit();
      const closing = project({ a: [['b']], b: [['a']] });
      const check = async (...args: string[]) => listed(await checkJson(repository, 'check', ...args));
      const expected = [`graph/cycle ${b}:2`];
      repository.write({ '../edits.json': JSON.stringify(closing) });
      assert.deepEqual(await check('--hypothetical', repository.path('../edits.json')), expected);
      repository.write(closing);
      assert.deepEqual([await check(), await check('--staged')], [expected, []]);
      repository.git('add', '.');
      assert.deepEqual(await check('--staged'), expected);
      repository.commit();
      assert.deepEqual([await check(), await check('--tree', 'HEAD')], [[], expected]);
    });

    if (language === 'typescript') return;

    it('are incomplete where the change leaves an import without its file, and only then', async () => {
      const [whole, unlinked] = [project({ a: [['b']], b: [[]] }), project({ a: [['b']] })];
      // Python cannot tell a module that it has never seen from a name in its package.
      const broken = { ...unlinked, [a]: unlinked[a].replace('from shop import ', 'import shop.') };
      for (const [before, after] of [
        [whole, unlinked],
        [holding(''), broken],
      ]) {
        const { status, coverage } = await checkTexts(before, after);
        assert.deepEqual([status, coverage.gaps[0].path], ['incomplete', a]);
      }
      const { status, coverage } = await checkTexts(broken, {
        ...broken,
        [a]: `${broken[a]}${comment} Why.\n`,
      });
      assert.deepEqual([status, coverage.gaps[0].required], ['clean', false]);
    });

    it('blame no edit for a file that the parser already objected to, unless it leaves a bracket open', async () => {
      const { status, coverage } = await checkTexts(holding(wrong[1]), holding(wrong[1].replace('1', '2')));
      assert.deepEqual([status, coverage.gaps.map(({ required }) => required)], ['clean', [false]]);
      assert.deepEqual(await rulesIn(wrong[1], wrong[0] + wrong[1]), ['syntax/error']);
    });

    if (language === 'python')
      it('report a new error beside an older one that is certain', async () => {
        const old = 'print "a"\nf(a=1, 2)\n';
        for (const added of ['b = (1\n', 'b = 1\n  c = 2\n', 'g(a=1, 2)\n'])
          assert.deepEqual(await rulesIn(old, old + added), ['syntax/error'], added);
        assert.deepEqual(await rulesIn(old, old.replace('print "a"', 'print("a")')), []);
      });

    it('take an ignore comment for syntax that the parser lacks', async () => {
      const text = `${comment} ts-oracle-ignore syntax/error: it is new syntax\n${wrong[1]}`;
      const { status, ignored } = await checkTexts(holding(''), holding(text));
      assert.deepEqual([status, ignored], ['clean', 1]);
    });

    it('see a cycle through generated code', async () => {
      const [open, closed] = [[], ['a']].map((last) => project({ a: [['b']], b: [['c']], c: [last] }));
      const generated = { [b]: samples.generatedHeader + open[b] };
      assert.deepEqual(await found({ ...open, ...generated }, { ...closed, ...generated }), [
        `graph/cycle ${c}:2`,
      ]);
    });

    it('start in the editor', () => assert.match(a, CHECKED_ON_SAVE));
  });
}
