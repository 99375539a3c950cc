import assert from 'node:assert/strict';
import { checkTexts } from '../support/checks';

const METADATA = { experimentalDecorators: true, emitDecoratorMetadata: true };
const IMPORT = "import { B } from './b';";

async function hasCycle(compilerOptions: object, a: string, b = 'export class B {}') {
  const { findings } = await checkTexts(
    {},
    {
      'tsconfig.json': JSON.stringify({ compilerOptions }),
      'a.ts': a,
      'b.ts': `import './a';\n${b}`,
      'index.ts': "export * from './b';",
    },
  );
  return findings.some(({ rule }) => rule === 'graph/cycle');
}

describe('an import that serves only as a type', () => {
  for (const [code, isKept] of Object.entries({
    '@D() class A { constructor(readonly b: B) {} }': true,
    'class A { constructor(@D() c: string, b: B) {} }': true,
    'class A { @D() b?: B }': true,
    'class A { @D() get(): B {} }': true,
    '@D() class A { b?: B; get(b: B) {} }': false,
    '@D() class A { constructor(b: Promise<B>, c: B[]) { let d: B; } }': false,
    'class A { @D() c = 1; constructor(b: B) {} }': false,
  })) {
    it(`is ${isKept ? 'kept' : 'erased'} with decorator metadata in ${code}`, async () => {
      assert.equal(await hasCycle(METADATA, IMPORT + code), isKept);
      assert.equal(await hasCycle({ experimentalDecorators: true }, IMPORT + code), false);
    });
  }

  it('is kept for metadata only if it names a class, also through a barrel', async () => {
    const code = '@D() class A { constructor(b: B) {} }';
    assert.equal(await hasCycle(METADATA, IMPORT + code, 'export interface B {}'), false);
    assert.equal(await hasCycle(METADATA, `import type { B } from './b';${code}`), false);
    assert.equal(await hasCycle(METADATA, `import { B } from '.';${code}`), true);
    assert.equal(await hasCycle(METADATA, `import B from './b';${code}`, 'export default class {}'), true);
  });

  it('is kept by the options that keep imports, unless the whole statement says `type`', async () => {
    for (const options of [{ verbatimModuleSyntax: true }, { importsNotUsedAsValues: 'preserve' }]) {
      assert.equal(await hasCycle(options, "import { type B } from './b'; let b: B;"), true);
      assert.equal(await hasCycle(options, "import type { B } from './b'; let b: B;"), false);
    }
    assert.equal(await hasCycle({}, "import { type B } from './b'; let b: B;"), false);
  });
});
