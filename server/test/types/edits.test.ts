import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { describeEachCompiler, tsconfig } from '../support/compilers';
import { seeded } from '../support/fuzz';

const START = `export {};
/** @deprecated */
function parse(text: string) {
  // @ts-expect-error it is a number
  const size: string = text.length;
  return JSON.parse(text + size);
}
class Cart {
  items: number[] = [1, 'two'];
  async total(): Promise<number> {
    // @ts-ignore
    const wrong: 1 = 2;
    return (await parse(\`\${wrong} 🛒\`)).total;
  }
}
const name: string = parse('{}').name;
await new Cart().total();
`;
const PIECES = [
  '\n',
  '\r\n',
  '}',
  '/*',
  '*/',
  '`',
  '//',
  'async ',
  'await ',
  '// @ts-ignore\n',
  'let a: 1 = 2;\n',
];
const edit = fc.record({
  at: fc.nat(START.length),
  removes: fc.constantFrom(0, 0, 1, 20),
  piece: fc.constantFrom('', ...PIECES),
  isUndone: fc.boolean(),
});

const FILES = { 'edited.ts': START, 'empty.ts': '', 'tsconfig.json': tsconfig({ moduleDetection: 'force' }) };

describeEachCompiler('a file that is edited', FILES, (served) => {
  it('has the answer of the same text parsed whole', async () => {
    const answerTo = async (question) => {
      const { diagnostics, conform_findings } = await served.serve.ask('validate', question);
      return [...diagnostics, ...conform_findings]
        .filter(({ rule }) => !rule?.startsWith('duplicate/'))
        .map(({ code, rule, line, character }) => [code ?? rule, line, character]);
    };
    const compare = async (content) => {
      await served.serve.ask('update', { file: 'edited.ts', content });
      const edited = await answerTo({ file: 'edited.ts' });
      assert.deepEqual(edited, await answerTo({ file: 'empty.ts', content }), content);
      return edited;
    };
    assert.deepEqual(
      (await compare(START)).filter(([code]) => code === 2322),
      [[2322, 9, 24]],
    );
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
        let text = START;
        for (const { at, removes, piece, isUndone } of edits) {
          const next = (text.slice(0, at) + piece + text.slice(at + removes)).toWellFormed();
          await compare(next);
          if (isUndone) await compare(text);
          else text = next;
        }
      }),
      seeded(12),
    );
  });
});
