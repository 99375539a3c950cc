import assert from 'node:assert/strict';
import path from 'node:path';
import vm from 'node:vm';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { plan } from '../support/faithful';

const CORE = path.join(__dirname, '../../src/gaps/probe/core');

const SOURCE = `
  function latest(a, b) { return a > b ? a : b; }
  function count(n) { let i = 0; while (i < n) i++; return i; }
`;

describe("the probe's core without Node", () => {
  let run: (code: string) => unknown;
  let mutantJob: (label: string) => string;

  before(() => {
    const exports = globSync('**/*.ts', { cwd: CORE }).map((file) => `export * from './${file}';`);
    const { outputFiles } = buildSync({
      stdin: { contents: exports.join('\n'), resolveDir: CORE },
      bundle: true,
      platform: 'browser',
      globalName: 'core',
      write: false,
    });
    const { instrumented, mutants } = plan(SOURCE, 'a.js');
    const browser = vm.createContext({ URL, URLSearchParams, performance, setTimeout: () => 0 });
    vm.runInContext(
      `${outputFiles[0]!.text}; const board = core.Switchboard.shared(); ${instrumented}`,
      browser,
    );
    run = (code) => JSON.parse(vm.runInContext(`JSON.stringify((() => { ${code} })())`, browser));
    mutantJob = (label) => {
      const { mutant, ...numbers } = mutants.find((planned) => planned.mutant.label === label)!;
      return JSON.stringify({ ...numbers, baselineSteps: 10, testTimeoutMs: 60_000, observations: {} });
    };
  });

  it('records the values that a test compares', () => {
    const operands = run(`
      board.begin(undefined, true);
      const recorder = new core.Recorder(board);
      latest(new Date(5), new Date(0));
      return recorder.finish().sites[''].operands.map(({ left, relation }) => [left, relation]);`);
    assert.deepEqual(operands, [['Date(1970-01-01T00:00:00.005Z)', 'greater']]);
  });

  it('turns a mutant on', () => {
    assert.deepEqual(
      run(`board.begin(${mutantJob('> → <=')}, false); return [latest(1, 2), board.executed];`),
      [1, true],
    );
  });

  it('ends a loop that a mutant makes endless', () => {
    assert.throws(
      () => run(`board.begin(${mutantJob('++ → --')}, false); return count(3);`),
      /in a loop that cannot end/,
    );
  });
});
