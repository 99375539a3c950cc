import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { markersIn } from '../../src/checks';
import { IndexedSource } from '../../src/checks/file/indexed-source';
import { ignoreComments, parseSource } from '../../src/syntax';
import { plan } from '../support/faithful';
import { seeded } from '../support/fuzz';
import { describeStress } from '../support/versions';

const markersOf = (text: string) => markersIn(new IndexedSource(parseSource('a.ts', text)));
const lineAt = (text: string, offset: number) => text.slice(0, offset).split(/\r\n?|\n/).length;
const lineBreak = fc.constantFrom('\n', '\r\n');
const words = fc
  .array(fc.constantFrom('why', 'a:b', 'é😀', 'me@x.y', '2*3', '(so)'), { minLength: 1, maxLength: 4 })
  .map((some) => some.join(' '));
const noise = fc
  .string({
    unit: fc.constantFrom(
      '@deviates ',
      '@informs',
      'spec://',
      'spec:',
      'ts-oracle-ignore',
      ' Stryker disable ',
      'next-line ',
      'all',
      'string',
      'constructor',
      '```',
      ...Array.from('a#:,;*/ \t\n\r\u2028😀'),
    ),
    maxLength: 14,
  })
  .filter((text) => !text.includes('*/'));

describeStress('fuzzing: comments', () => {
  it('each marker that is written is read, with its line, symbol and reason', () => {
    const marker = fc.record({
      tag: fc.constantFrom('implements', 'verifies', 'documents', 'deviates', 'informs'),
      uri: fc.stringMatching(/^spec:\/\/[a-z][a-z0-9/._%é-]{0,8}(#[a-z1]{1,4})?$/),
      reason: fc.option(words),
    });
    const layout = fc.record({
      lead: fc.constantFrom(' * ', '\t*\t', '*', ''),
      gap: fc.constantFrom(' ', ' - ', ', '),
      lineBreak,
    });
    const property = fc.property(
      fc.array(marker, { maxLength: 4 }),
      layout,
      (markers, { lead, gap, lineBreak: end }) => {
        const lines = markers.map(
          ({ tag, uri, reason }) => `${lead}@${tag} ${uri}${reason ? gap + reason : ''}`,
        );
        const text = ['/** 😀', ...lines, ' */', 'export function total() {}'].join(end);
        assert.deepEqual(
          markersOf(text).map(({ span: _, ...read }) => read),
          markers.map((written, index) => ({
            ...written,
            line: index + 2,
            symbol: 'total',
            hasValidUri: true,
          })),
        );
      },
    );
    fc.assert(property, seeded(500));
  });

  it('an ignore comment covers its operators in the next statement, and nothing else', () => {
    const statement = fc.constantFrom("f('a', n + 1);", "if (n) g('b' + n)", "var v = { a: 'c', b: n * 2 }");
    const names = fc.subarray(['string', 'arithmetic', 'condition', 'unsafe/any'], { minLength: 1 });
    const form = fc.constantFrom(['// ', ''], ['//', ' '], ['/* ', ' */'], ['/** ', '*/']);
    const place = fc.constantFrom(
      ['', ''],
      ['function h() {', '}'],
      ['switch (n) { case 1:', '}'],
      ['class C { static {', '} }'],
    );
    const parts = fc.record({
      three: fc.tuple(statement, statement, statement),
      names,
      form,
      place,
      words,
      lineBreak,
    });
    const property = fc.property(parts, ({ three: [before, covered, after], ...given }) => {
      const comment = given.form.join(`ts-oracle-ignore ${given.names.join(', ')}: ${given.words}`);
      const text = [given.place[0], before, comment, covered, after, given.place[1]].join(given.lineBreak);
      const { mutants, notes } = plan(text);
      assert.deepEqual(notes, []);
      for (const one of mutants) {
        const isCovered = one.mutant.location.start.line === 4 && given.names.includes(one.mutant.operator);
        assert.equal('verdict' in one ? one.verdict.reason : undefined, isCovered ? given.words : undefined);
      }
    });
    fc.assert(property, seeded(300));
  });

  it('any comment gives places within the text, and ignores nothing without a reason', () => {
    const property = fc.property(noise, fc.constantFrom('/*', '/**'), (inside, opening) => {
      const text = `let a\n${opening} ${inside} */\nexport const b = 'c';`;
      for (const { span, line, tag, uri } of markersOf(text)) {
        const written = text.slice(span.start, span.end);
        assert.ok(written.startsWith(`@${tag}`) && written.endsWith(uri), written);
        assert.equal(line, lineAt(text, span.start));
      }
      for (const { line, covers } of ignoreComments(parseSource('a.ts', text)))
        assert.deepEqual([line, text.slice(covers!.start, covers!.end)], [2, "export const b = 'c';"]);
      for (const one of plan(text).mutants) assert.ok(!('verdict' in one) || one.verdict.reason?.trim());
    });
    fc.assert(property, seeded(1000));
  });
});
