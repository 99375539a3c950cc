import { SAMPLES } from '../languages/samples';
import { itIntroduces, OTHER, total, type Case } from '../support/blame';

const overload = (name: string, result: string) =>
  `export function ${name}<T extends Shape, M extends Mask<keyof T['shape']>>(
  schema: T, mask: M & Record<Exclude<keyof M, keyof T['shape']>, never>
): ${result}<Omit<T['shape'], keyof M>, T['config']>;\n`;

const message = (name: string) => SAMPLES.protobuf.module(name, [], SAMPLES.protobuf.long(name));

const CASES: Case[] = [
  [
    'a body is copied to an earlier file',
    { 'b.ts': total('f') },
    { 'a.ts': total('g'), 'b.ts': total('f') },
    ['duplicate/body a.ts:1'],
  ],
  ['a body is written twice', {}, { 'a.ts': total('f'), 'b.ts': total('g') }, ['duplicate/body b.ts:1']],
  [
    'a body is copied a third time',
    { 'a.ts': total('f'), 'b.ts': total('g') },
    { 'a.ts': total('f'), 'b.ts': total('g'), 'c.ts': total('h') },
    ['duplicate/body c.ts:1'],
  ],
  [
    'a body is copied above its twin',
    { 'a.ts': total('f') },
    { 'a.ts': total('g') + total('f') },
    ['duplicate/body a.ts:1'],
  ],
  [
    'a body is copied in another style',
    { 'a.ts': total('f') },
    { 'a.ts': total('f'), 'b.ts': total('g').replaceAll("'", '"').replaceAll(';\n', ' // Why.\n') },
    ['duplicate/body b.ts:1'],
  ],
  [
    'two twins get the same edit',
    { 'a.ts': total('f'), 'b.ts': total('g') },
    { 'a.ts': total('f').replace('< 0', '<= 0'), 'b.ts': total('g').replace('< 0', '<= 0') },
    [],
  ],
  [
    'a twin moves',
    { 'a.ts': total('f'), 'b.ts': OTHER + total('g') },
    { 'a.ts': total('f'), 'b.ts': OTHER, 'c.ts': `${total('g')}export const c = 1;` },
    [],
  ],
  [
    'the original of a copy is deleted',
    { 'a.ts': total('f') + OTHER },
    { 'a.ts': OTHER, 'b.ts': total('g') },
    [],
  ],
  [
    'a file is copied',
    { 'b.ts': total('f') + OTHER },
    { 'a.ts': total('f') + OTHER, 'b.ts': total('f') + OTHER },
    ['duplicate/file a.ts:1'],
  ],
  [
    'two identical files get the same edit',
    { 'a.ts': total('f') + OTHER, 'b.ts': total('f') + OTHER },
    { 'a.ts': total('g') + OTHER, 'b.ts': total('g') + OTHER },
    [],
  ],
  [
    'code is added that is only much like two twins',
    { 'a.ts': overload('pick', 'A') + overload('omit', 'A') },
    { 'a.ts': overload('pick', 'A') + overload('part', 'B').replace('mask', 'keys') + overload('omit', 'A') },
    [],
  ],
  [
    'a message is copied to the next version of its API, and within that',
    { 'shop/v1/a.proto': message('A') },
    {
      'shop/v1/a.proto': message('A'),
      'shop/v2/a.proto': message('B'),
      'shop/v2/b.proto': message('C'),
    },
    ['duplicate/region shop/v2/b.proto:2'],
  ],
  [
    'a table repeats itself, or a translation another',
    {},
    {
      'a.ts': `export const cells = [${'[0, 1, 0],\n'.repeat(40)}];`,
      'locales/de.ts': total('de'),
      'locales/fr.ts': total('fr'),
    },
    [],
  ],
];

describe('which duplicate is introduced', () => itIntroduces(CASES));
