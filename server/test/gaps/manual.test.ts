import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CLASSES } from '../../src/gaps/classes';
import { OPERATORS } from '../../src/gaps/mutants/operators';
import { parseConfig } from '../../src/config';
import { programs } from '../support/mutants';
import { REPOSITORY } from '../support/project';

const page = (name: string) => readFileSync(path.join(REPOSITORY, 'docs', name), 'utf8');

describe('the manual', () => {
  it('has an example of each operator that the operator really makes', () => {
    const rows = [
      ...page('reference.md')
        .replaceAll('\\|', '|')
        .matchAll(/^\| `([\w-]+)` +\| `(.+?)` → `(.+?)`/gm),
    ];
    assert.deepEqual(
      rows.map(([, name]) => name),
      OPERATORS.map(({ name }) => name),
    );
    for (const [, name, before, after] of rows)
      assert.ok(programs(name, before).includes(after), `${before} → ${after}`);
  });

  it('describes each class, in their order', () => {
    assert.deepEqual(
      page('gaps.md')
        .replace(/^[^]*^## Classes$/m, '')
        .match(/(?<=^\| `|with the class `)[a-z-]+/gm),
      CLASSES.map(({ name }) => name),
    );
  });

  it('has valid configs', () => {
    assert.equal(parseConfig(/```jsonc\n([^]*?)```/.exec(page('gaps.md'))![1]).gaps.mutants?.length, 1);
    assert.equal(parseConfig(/```jsonc\n([^]*?)```/.exec(page('reference.md'))![1]).gaps.workers, 4);
  });
});
