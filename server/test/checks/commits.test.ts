import assert from 'node:assert/strict';
import { Checker } from '../../src/checks';
import { Project } from '../support/project';

describe('any commit, with no checkout', () => {
  it('gives its graph, its metrics, and what turns the disk into it', async () => {
    const text = "import './b';\nexport function f(a, b) {\n  return a?.c ?? [b].map((x) => x || 0);\n}\n";
    const project = new Project({ 'a.ts': text, 'b.ts': '' }, { vitest: null });
    project.commit();
    project.write({ 'a.ts': '', 'c.ts': "import './b';" });
    const checker = new Checker(project.root, 'test');
    assert.deepEqual(
      [(await checker.graph('HEAD')).get('b.ts')?.importers, (await checker.graph()).get('b.ts')?.importers],
      [['a.ts'], ['c.ts']],
    );
    const { lines, functions = [] } = (await checker.metrics(['a.ts'], 'HEAD')).get('a.ts') ?? {};
    assert.equal(lines, 4);
    assert.deepEqual(
      functions.map((one) => [one.name, one.lines, one.parameters, one.cyclomatic]),
      [
        ['f', 3, 2, 2],
        ['map(() => …)', 1, 1, 2],
      ],
    );
    assert.deepEqual(Object.fromEntries(await checker.overlaysOf('HEAD')), { 'a.ts': text, 'c.ts': null });
  });
});
