import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { RULES, type CheckResult } from '../../src/checks';
import { checkJson, checkTexts, withCheckers } from '../support/checks';
import { typedProject } from '../support/compilers';
import { Project, REPOSITORY } from '../support/project';

const [, ...SECTIONS] = readFileSync(path.join(REPOSITORY, 'docs/rules.md'), 'utf8').split(/^## /m);
const FILE_NAME = /^(?:\/\/|<!--) (\S+\.(?:ts|rs|json|md))(, before the change)?.*/;
const MARK = / \/\/ flagged$/gm;

/**
 * Each block is a file, which its first line may name. The examples share a small project, so that they stay short.
 */
function exampleIn(id: string, section: string) {
  const [, limit] = /With a limit of (\d+):/.exec(section) ?? [];
  const checks = {
    rules: limit ? { [id]: { limit: Number(limit) } } : {},
    documents: [{ document: 'tax.md', sources: ['tax.ts'] }],
  };
  const before: Record<string, string> = {};
  const after: Record<string, string> = {
    'ts-oracle.json': JSON.stringify({ types: { cellsDir: 'cells' }, checks }),
    'cells/tax/index.ts': '',
    'price.ts': '',
    'tax.ts': '',
    'tax.md': '',
  };
  const flagged: string[] = [];
  for (const [, block] of section.matchAll(/```\w+\n([^]*?)```/g)) {
    const [, file = 'example.ts', isBefore] = FILE_NAME.exec(block) ?? [];
    (isBefore ? before : after)[file] = block.replace(FILE_NAME, '').replace(MARK, '');
    flagged.push(
      ...block.split('\n').flatMap((line, index) => (line.match(MARK) ? `${file}:${index + 1}` : [])),
    );
  }
  return { before: Object.keys(before).length > 0 ? { ...after, ...before } : {}, after, flagged };
}

function placesOf(id: string, { findings }: CheckResult) {
  return findings.filter(({ rule }) => rule === id).map((one) => `${one.path}:${one.range.start.line}`);
}

describe('the page of rules', () => {
  it('has a section for each rule, which gives its limit', () => {
    assert.deepEqual(
      SECTIONS.map((section) => section.split('\n')[0]),
      RULES.map(({ id }) => id),
    );
    RULES.forEach(
      ({ limit }, index) =>
        limit && assert.match(SECTIONS[index].split('```')[0], new RegExp(` ${limit.toLocaleString('en')} `)),
    );
  });

  for (const [index, { id, needsTypes, needsNative }] of RULES.entries()) {
    it(`has an example of ${id} that is flagged on just the lines that say so${needsNative ? ' (matrix)' : ''}`, async () => {
      const { before, after, flagged } = exampleIn(id, SECTIONS[index]);
      const result = needsTypes
        ? await checkJson(typedProject('7.1', after), 'check', '--types')
        : needsNative
          ? await checkJson(
              withCheckers(new Project({ ...after, 'Cargo.toml': '[package]\nname = "a"' })),
              'check',
              '--native',
              '--all',
            )
          : await checkTexts(before, after);
      assert.notDeepEqual(flagged, []);
      assert.deepEqual(placesOf(id, result), flagged);
    });
  }
});
