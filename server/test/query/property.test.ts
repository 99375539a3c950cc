import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { DOMAINS } from '../../src/query/domains';
import { FALLBACKS } from '../../src/query/envelope';
import { printQuery } from '../../src/query/grammar';
import { Editor } from '../lsp/editor';
import { ReviewedProject } from '../support/health';
import type { Answer } from '../support/query';
import { describeStress } from '../support/versions';

const ODD = [
  '',
  '..',
  '/',
  '/etc/passwd',
  '#',
  '-h',
  '\0',
  '__proto__',
  'constructor',
  '*',
  ':/',
  'HEAD:src',
  '@{',
  '0000-00-00',
  'a, AS "b"',
  '\uD800',
];

function partAmong(...usual: string[]) {
  const any = fc.oneof(fc.constantFrom(...ODD), fc.string({ unit: 'binary' }));
  return fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...usual) }, { weight: 1, arbitrary: any });
}

describeStress('any query', () => {
  it('has an answer, which another process gives byte for byte, also into a ledger of its own', async () => {
    const project = new ReviewedProject({ 'src/broken.ts': 'export function (', 'src/data.json': '{}' });
    await project.run('gaps');
    await project.review();
    const refs = [
      '.',
      'src',
      'src/age.ts',
      'src/age.ts#isAdult',
      'src/age.ts#',
      'src/broken.ts',
      'src/data.json',
      'test/age.test.ts',
      project.stored()[0].id,
      'f'.repeat(16),
    ];
    const query = fc.record({
      ref: partAmong(...refs),
      domain: partAmong(...DOMAINS.map(({ name }) => name)),
      time: partAmong('now', 'now', 'HEAD', 'HEAD', 'HEAD~9', '1969-12-31', '9999-12-31'),
      schema: partAmong(...DOMAINS.flatMap(({ schemas }) => Object.keys(schemas))),
    });
    const queries = fc.sample(query, { seed: 8, numRuns: 150 }).map(printQuery);
    const askAll = async (texts: string[]) => {
      const editor = await Editor.start([project.uri()]);
      const answers = new Map<string, Answer>();
      try {
        for (const text of texts)
          answers.set(text, await editor.execute('ts-oracle.answer', [project.uri(), text]));
      } finally {
        await editor.stop();
      }
      return queries.map((text) => answers.get(text)!);
    };

    const answers = await askAll(queries);
    for (const [index, answer] of answers.entries()) {
      const text = JSON.stringify(answer);
      assert.deepEqual(
        Object.keys(answer),
        ['id', 'query', 'address', 'projection', 'object', 'warnings', 'versions'],
        `${queries[index]}: ${text}`,
      );
      const { absent, ...fields } = answer.object;
      if (!['resolved', 'future', 'pre-schema'].includes(answer.projection)) assert.ok(absent, text);
      assert.equal(
        Object.values(fields).every((value) => value === null),
        absent !== undefined,
        text,
      );
      assert.doesNotMatch(text, /"\w*(?:confidence|score|probability)\w*":/i);
    }
    assert.deepEqual(
      new Set(answers.map(({ projection }) => projection)),
      new Set(['resolved', ...FALLBACKS]),
    );
    project.delete('.ts-oracle/ledger');
    assert.equal(
      JSON.stringify(await askAll(queries.toReversed()), undefined, 1),
      JSON.stringify(answers, undefined, 1),
    );
  });
});
