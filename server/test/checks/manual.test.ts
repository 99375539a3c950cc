import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { RULES } from '../../src/checks/rules';
import { typedProject } from '../support/compilers';
import { REPOSITORY } from '../support/project';
import { Serve } from '../support/serve';

const [, ...SECTIONS] = readFileSync(path.join(REPOSITORY, 'docs/rules.md'), 'utf8').split(/^## /m);

describe('the page of rules', () => {
  it('has a section for each rule', () => {
    assert.deepEqual(
      SECTIONS.map((section) => section.split('\n')[0]),
      RULES.map(({ id }) => id),
    );
  });

  it('has examples that are flagged on just the lines that say so', async () => {
    const serve = new Serve(
      typedProject('7.1', { 'ts-oracle.json': '{ "types": { "cellsDir": "cells" } }', 'cells/.keep': '' }),
    );
    try {
      for (const section of SECTIONS) {
        assert.match(section, /\/\/ flagged/);
        for (const [, content] of section.matchAll(/```ts\n([^]*?)```/g)) {
          const file = /^\/\/ (\S+\.ts)\n/.exec(content)?.[1] ?? 'example.ts';
          await serve.ask('update', { file, content });
          const found = (await serve.validate(file)).conform_findings.filter(({ rule }) =>
            section.startsWith(`${rule}\n`),
          );
          const flagged = content
            .split('\n')
            .flatMap((line, index) => (line.endsWith('// flagged') ? index + 1 : []));
          assert.deepEqual(
            found.map(({ line }) => line),
            flagged,
            content,
          );
        }
      }
    } finally {
      await serve.close();
    }
  });
});
