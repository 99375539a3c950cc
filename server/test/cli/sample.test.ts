import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { CLASSES } from '../../src/gaps/classes';
import { judged, type Judged } from '../support/gaps';
import { Project, REPOSITORY } from '../support/project';

describe('the report on test-workspace', () => {
  let run: Judged;
  let project: Project;
  before(async () => {
    project = new Project({});
    cpSync(path.join(REPOSITORY, 'test-workspace'), project.root, {
      recursive: true,
      filter: (file) => !['node_modules', '.ts-oracle'].includes(path.basename(file)),
    });
    run = await judged(project, '--strict');
  });

  it('shows every class', () => {
    assert.deepEqual(
      Array.from(run.stdout.matchAll(/^([a-z-]+) \(\d+\): /gm), ([, name]) => name),
      CLASSES.map(({ name }) => name),
    );
  });

  it('spends under 50 tokens on a gap, with the lines of the functions counted in', () => {
    // More than a real tokenizer finds: it joins marks, and keeps common long words whole.
    const [, , gaps] = run.stdout.split('\n\n');
    const tokens = gaps.match(/[A-Z]?[a-z]{1,7}|\d{1,3}|[^ ]/g)!.length;
    assert.ok(tokens / gaps.match(/^ {2}\d/gm)!.length < 50, `${tokens} tokens`);
  });

  it("has each gap's directive and replay line in the summary, and the step of each other mutant", () => {
    const summary = project.read('.ts-oracle/gaps/summary.md');
    const survivors = run.mutants.filter(({ gap, status }) => gap && ['Survived', 'Killed'].includes(status));
    assert.ok(survivors.length > 20);
    for (const { id, gap } of survivors) {
      const isFirst = summary.includes(gap!.directive) && summary.includes(`--mutant ${id}`);
      assert.ok(isFirst || summary.includes(`(${id}): ${gap!.step}`), id);
    }
    assert.equal(summary.match(/^### /gm)?.length, Number.parseInt(run.stdout));
  });

  it('streams each gap once, and a count every 25 mutants', () => {
    assert.equal(run.stderr.match(/ · /g)?.length, Number.parseInt(run.stdout));
    assert.deepEqual(run.stderr.match(/(?<=^Judging mutants: )\d+/gm)?.slice(0, 3), ['25', '50', '75']);
  });
});
