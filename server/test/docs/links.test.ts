import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { REPOSITORY } from '../support/project';

const MANUAL = readdirSync(path.join(REPOSITORY, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (page: string): string =>
  readFileSync(path.resolve(REPOSITORY, page), 'utf8').replace(/^```[^]*?^```/gm, '');

const linksOf = (page: string): string[] =>
  Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => link);

/** As GitHub makes them from the headings. */
const anchorsOf = (page: string): string[] =>
  Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function resolves(page: string, link: string): boolean {
  const [file, anchor] = link.split('#');
  const target = path.resolve(REPOSITORY, file ? path.join(path.dirname(page), file) : page);
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

describe('the links of the manual', () => {
  for (const page of ['README.md', 'CHANGELOG.md', ...MANUAL])
    it(`resolve in ${page}`, () =>
      assert.deepEqual(
        linksOf(page).filter((link) => !resolves(page, link)),
        [],
      ));

  it('lead from the README to each page', () => {
    const linked = linksOf('README.md');
    assert.deepEqual(
      MANUAL.filter((page) => !linked.includes(page)),
      [],
    );
  });
});
