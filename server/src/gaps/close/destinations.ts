// Which test files the tests of some code belong in. Paths are root-relative.
import { basename, dirname, extname, join } from 'node:path/posix';
import { stemOf } from '../coverage/nearest-test';
import { mostCommon } from './read/style';
import type { Subject } from './read/subjects';
import type { CoveringTest } from './templates/plan-templates';

export interface KnownTestFile {
  file: string;
  text: string;
  /** Those that run the subject. Absent if none does. */
  tests?: CoveringTest[];
  loadsSource: boolean;
  isOwner: boolean;
}

/** Each costs a run of the file. */
const MAX_OTHERS = 2;

/** The file in which a new call of the subject belongs, if there is one, and the others whose tests run it. */
export function filesFor(
  subject: Subject,
  tests: KnownTestFile[],
  sources: string[],
): { home?: KnownTestFile; others: KnownTestFile[] } {
  const stem = stemOf(subject.file);
  const isOnlyOfName = sources.filter((source) => stemOf(source) === stem).length <= 1;
  const namesOf = (callables: Subject['callables']): string[] => [
    ...new Set(callables.map(({ path: [name = ''], localName }) => (name === 'default' ? localName : name))),
  ];
  const [entries, exported] = [namesOf(subject.entries), namesOf(subject.callables)];
  const signsOf = ({ file, text, tests: covering, loadsSource, isOwner }: KnownTestFile): number[] => {
    const wordsIn = (part: string): string[] => (loadsSource && part.match(/[\w$]+/g)) || [];
    const words = wordsIn(text);
    const titles = wordsIn(text.match(/\b(?:describe|context|suite)\(.*/g)?.join() ?? '');
    const mentions = covering ? words.filter((word) => entries.includes(word)).length : 0;
    const hasSameName = stemOf(file) === stem && (loadsSource || isOnlyOfName);
    const hasSuite = titles.some((word) => entries.includes(word));
    const others = exported.filter((name) => words.includes(name)).length;
    return [isOwner, mentions > 0 && hasSameName, hasSuite, mentions, hasSameName, others].map(Number);
  };
  const ranked = bestFirst(tests, signsOf);
  const home = ranked.slice(0, 1).find((test) => signsOf(test).some(Boolean));
  return { home, others: ranked.filter((test) => test !== home && test.tests).slice(0, MAX_OTHERS) };
}

/** The test file whose style and place a new one follows. */
export function modelFor<Test extends { file: string; text: string }>(
  source: string,
  tests: Test[],
): Test | undefined {
  const folders = dirname(source).split('/');
  return bestFirst(tests, ({ file, text }) => [
    Number(/\bexpect\(|\bassert\b|\.should\b/.test(text)),
    Number(/\.[cm]?tsx?$/.test(file) === /\.[cm]?tsx?$/.test(source)),
    dirname(file)
      .split('/')
      .filter((folder) => folders.includes(folder)).length,
    -file.split('/').length,
    -text.length,
  ])[0];
}

/** Beside the source, or in a folder that mirrors its folder, or else beside the model. */
export function newFileFor(source: string, model: string, tests: string[], sources: string[]): string {
  const name = basename(source).replace(/\.[^.]+$/, '');
  const endingOf = (file: string): string => /(?:[.-](?:test|spec))?\.[^.]+$/.exec(file)?.[0] ?? '';
  const usual = mostCommon(tests.map(endingOf).filter((own) => own.endsWith(extname(model))));
  const [, beside = '', below = ''] = /^(.*?)(\/__tests__)?$/.exec(dirname(model)) ?? [];
  const [sourceRoot = '', ...sourceRest] = dirname(source).split('/');
  const [testRoot = ''] = dirname(model).split('/');
  const isMirrored = tests.some((test) => {
    const [, ...rest] = dirname(test).split('/');
    return rest.length > 0 && sources.some((other) => dirname(other) === join(sourceRoot, ...rest));
  });
  const folder = sources.some((other) => dirname(other) === beside)
    ? dirname(source) + below
    : isMirrored
      ? join(testRoot, ...sourceRest)
      : dirname(model);
  // The runner's pattern is known to match a folder that has tests, or any below one that has them at several depths.
  const near = tests.filter((test) => test.split('/')[0] === folder.split('/')[0]);
  const shared = dirname(near[0] ?? '')
    .split('/')
    .filter((_, at, all) => near.every((test) => test.startsWith(`${all.slice(0, at + 1).join('/')}/`)));
  const isFound =
    tests.some((test) => dirname(test) === folder) ||
    (`${folder}/`.startsWith(`${shared.join('/')}/`) &&
      new Set(near.map((test) => test.split('/').length)).size > 1);
  const isBeside = isFound && folder.startsWith(dirname(source));
  return join(
    isFound ? folder : dirname(model),
    (isBeside ? name : stemOf(source)) + (usual ?? endingOf(model)),
  );
}

/** Each sign outweighs all those after it. */
function bestFirst<Item extends { file: string }>(items: Item[], signsOf: (item: Item) => number[]): Item[] {
  return items
    .toSorted((a, b) => (a.file < b.file ? -1 : 1))
    .map((item) => ({ item, signs: signsOf(item) }))
    .toSorted((a, b) => b.signs.map((sign, at) => sign - (a.signs[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ item }) => item);
}
