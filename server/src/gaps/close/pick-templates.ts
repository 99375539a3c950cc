// Of the templates that may run some code, picks the few to search, and says how long to search each.
import type { Exploration, TaskResult } from '../probe/core/search/protocol';
import type { Subject } from './read/subjects';
import { canGenerate } from './templates/from-exports';
import { isSameCallable } from './templates/references';
import type { TestTemplate } from './templates/template';

export interface Surveyed {
  template: TestTemplate;
  seeds: NonNullable<TaskResult['seeds']>;
}

const MAX_CALLS = 3;
const MAX_TESTS = 4;

/** Those that make the best tests come first. `switches` are those of the subject's functions. */
export function pickTemplates<Item extends Surveyed>(
  subject: Subject,
  switches: Set<number>,
  all: Item[],
): Item[] {
  const isEntry = ({ template }: Surveyed): boolean =>
    subject.entries.some((entry) => isSameCallable(template.callable, entry));
  const reachOf = ({ seeds }: Surveyed): number[] =>
    seeds.flatMap(({ reached }) => reached.filter((own) => switches.has(own)));
  const direct = all.filter(
    (item) =>
      isEntry(item) &&
      (item.seeds.length > 0 || item.template.holes.every(({ shape }) => canGenerate(shape))),
  );
  const reaching = all
    .filter((item) => !direct.includes(item) && reachOf(item).length > 0)
    .map((item) => ({
      ...item,
      seeds: item.seeds.filter((seed) => reachOf({ ...item, seeds: [seed] }).length > 0),
    }));
  const of = (origin: TestTemplate['origin'], items: Item[]): Item[] =>
    items.filter(({ template }) => template.origin === origin);

  // The less else a call runs, the nearer it is to the subject.
  const spread = ({ seeds }: Surveyed): number => new Set(seeds.flatMap(({ reached }) => reached)).size;
  const calls = of('call', reaching).toSorted((a, b) => spread(a) - spread(b));
  const heads = new Set(
    [...direct, ...calls].flatMap(({ template, seeds }) =>
      seeds.length > 0 ? (template.code[0]?.[0] ?? []) : [],
    ),
  );
  const tests = of('test', reaching)
    .filter(
      ({ template }) =>
        !template.code.every(([head = '', ...rest]) => heads.has(head) && !rest.join('').includes('(')),
    )
    .toSorted((a, b) => lengthOf(a.template) - lengthOf(b.template));
  return [
    ...of('call', direct),
    ...varied(calls, reachOf, MAX_CALLS),
    ...varied(tests, reachOf, MAX_TESTS),
    ...of('class', direct),
  ];
}

/** In their order. Where there are too many, those that reach something new are kept. */
function varied<Item>(items: Item[], reachOf: (item: Item) => number[], most: number): Item[] {
  const reached = new Set<number>();
  const adding = items.filter((item) => {
    const { size } = reached;
    for (const number of reachOf(item)) reached.add(number);
    return reached.size > size;
  });
  const kept = new Set([...new Set([...adding, ...items])].slice(0, most));
  return items.filter((item) => kept.has(item));
}

function lengthOf({ code, asWritten }: TestTemplate): number {
  return [...code.flat(), ...asWritten].join('').length;
}

/** Goes by the code and not by the clock, so that each machine tries the same. `effort` is the tries of a plain call. */
export function effortFor(template: TestTemplate, effort: number): Pick<Exploration, 'tries' | 'isCostly'> {
  const isCostly = /\bawait\b|\b(?:render\w*|mount)\(/.test(
    [...template.code.flat(), ...template.hooks].join(' '),
  );
  const share = isCostly ? 25 : template.origin === 'test' ? 4 : 1;
  return { tries: Math.ceil(effort / share), isCostly };
}
