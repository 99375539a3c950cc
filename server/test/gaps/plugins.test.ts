// Code that a compile-time plugin reads as it is written.
import assert from 'node:assert/strict';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { describeEach, projectFor, SETUPS } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';

/** As a plugin for messages does, it takes only a literal. Like a compiler, it gives up silently on code that it does not know. */
const CONFIG = String.raw`
  --- vitest.config.js
  const transform = (code, id) => {
    if (!id.includes('/src/')) return;
    if (/say\((?!\{ text: ['"]\w*['"] \}\)|\{\s*\}\))/.test(code)) throw new Error('A message must be a literal.');
    const compiled = code.replace(/say\(\{ text: (.*?) \}\)/g, '$1').replace(/say\(\{\s*\}\)/g, 'undefined');
    return /\?|\.value\(/.test(code) ? compiled : compiled.replace('COMPILED = null', 'COMPILED = "yes"');
  };
  export default { plugins: [{ name: 'messages', enforce: 'pre', transform }], test: { globals: true } };
  --- src/sum.js
  // Stryker disable ArrowFunction
  export const sum = (a, b) => a + b;
  export const unused = (a) => a * 2;`;

describe('where instrumentation breaks a file', () => {
  it('only the data in its calls is left as written, and the cache remembers that', async () => {
    const project = new Project(`${CONFIG}
  --- src/stock.js
  // Stryker disable ArrowFunction,BlockStatement,ObjectLiteral
  export function stock(count) {
    if (count > 0) return say({ text: 'some' });
    return say({ text: 'none' });
  }
  --- a.test.js
  import { stock } from './src/stock.js';
  import { sum } from './src/sum.js';
  it('is in stock', () => expect(stock(sum(2, 2))).toBe('some'));`);
    const run = await judged(project, '--no-witnesses');
    assert.equal(run.named("stock: 'some' → ''").status, 'Killed');
    assert.equal(run.named("stock: 'none' → ''").status, 'NoCoverage');
    run.expectGap('stock: > → >=', 'not-infected', '`count 4`');
    run.expectGap('unused: * → /', 'unreached');
    assert.match(run.stderr, /needed for 1 mutant, .* TS Oracle's instrumentation .* in src\/stock\.js/);

    project.write({ 'a.test.js': project.read('a.test.js').replace('2, 2', '2, 3') });
    const again = await judged(project, '--no-witnesses');
    assert.equal(again.stderr.match(/Starting the test runner/g)?.length, 1);
  });

  it('and the plugin changes it silently, all of that file is, and the other files stay fast', async () => {
    const project = new Project(`${CONFIG}
  --- src/view.js
  // Stryker disable ArrowFunction,BlockStatement
  export const COMPILED = null;
  export const wide = (size) => size - 1;
  export function never(size) {
    return size % 2;
  }
  --- a.test.js
  import { COMPILED, wide } from './src/view.js';
  import { sum } from './src/sum.js';
  it('is compiled', () => expect([COMPILED, wide(sum(1, 2))]).toEqual(['yes', 2]));`);
    const expected = { '- → +': 'Killed', '% → *': 'NoCoverage', '+ → -': 'Killed', '* → /': 'NoCoverage' };
    const { stderr } = await expectVerdicts(project, expected, '--no-witnesses');
    assert.match(stderr, /needed for 1 mutant, .* in src\/view\.js/);
    assert.doesNotMatch(stderr, /sum\.js, as where|Set aside/);
  });
});

describe('a require hook that knows only old syntax', () => {
  it("is not given the hooks of Node's loader", async () => {
    const project = new Project(String.raw`
  --- old-parser.cjs
  const { extensions } = require;
  const load = extensions['.js'];
  extensions['.js'] = (module, file) => {
    if (require('node:fs').readFileSync(file, 'utf8').includes('?.')) throw new SyntaxError('Unexpected token');
    load(module, file);
  };
  --- src/sum.js
  // Stryker disable ArrowFunction
  export const sum = (a, b) => a + b;
  --- check.js
  import { sum } from './src/sum.js';
  process.exit(sum(1, 2) === 3 ? 0 : 1);`);
    const run = await judged(project, 'src/sum.js', '--command', 'node --require ./old-parser.cjs check.js');
    assert.equal(run.named('sum: + → -').status, 'Killed');
  });
});

describeEach(
  'a test that replaces node:fs',
  [SETUPS.vitest, { ...SETUPS.swcJest, isMatrix: true }],
  (setup) => {
    it('is judged in test workers', async () => {
      const mock = setup.runner === 'jest' ? 'jest' : 'vi';
      const project = projectFor(
        setup,
        `
      --- src/a.x
      import { readFileSync } from 'node:fs';
      // Stryker disable ArrowFunction
      export const isLong = (file) => readFileSync(file).length > 3;
      --- test/a.test.x
      ${mock === 'vi' ? "import { vi } from 'vitest';" : ''}
      ${mock}.mock('node:fs', () => ({ readFileSync: () => 'a' }));
      it('reads', () => assert.equal(a.isLong('none'), false));`,
      );
      assertNoFreshRuns(
        await expectVerdicts(project, { '> → >=': 'Survived', '> → <=': 'Killed' }, '--no-witnesses'),
      );
    });
  },
);
