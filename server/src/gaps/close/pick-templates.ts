// Of the templates that may run some code, picks the few to search, and says how long to search each.
import { shapeOf } from '../probe/core/search/generate';
import type { Exploration, TaskResult, Value } from '../probe/core/search/protocol';
import { childrenOf, is } from '../probe/core/search/values';
import type { Subject } from './read/subjects';
import { canGenerate } from './templates/from-exports';
import { isSameCallable } from './templates/references';
import type { TestTemplate } from './templates/template';

export interface Surveyed {
  template: TestTemplate;
  seeds: NonNullable<TaskResult['seeds']>;
  /** Set if it is searched only for the mutants of these switches, which no better template reaches. */
  onlyFor?: Set<number>;
}

const MAX_CALLS = 2;
const MAX_TESTS = 3;
/** A loop in a test counts as this many characters. */
const LOOP_LENGTH = 300;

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
  const narrowed = all.map((item) => {
    const seeds = item.seeds.filter((seed) => reachOf({ ...item, seeds: [seed] }).length > 0);
    return seeds.length > 0 ? { ...item, seeds } : item;
  });
  const canStart = ({ seeds, template }: Surveyed): boolean =>
    seeds.length > 0 || template.holes.every(({ shape }) => canGenerate(shape));
  const direct = narrowed.filter((item) => isEntry(item) && canStart(item));
  const reaching = narrowed.filter((item) => !direct.includes(item) && reachOf(item).length > 0);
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
  // A test that builds one of the code's own objects can be given that object's other options.
  const withOptions = tests.find(({ seeds }) =>
    seeds[0]?.values.some((value) => holdsKnownObject(value, subject)),
  );
  // The same call in another file has other seeds, which help only if they get there.
  const ownCalls = of('call', direct).filter(
    (item, at) => at === 0 || reachOf(item).length > 0 || item.seeds.length === 0,
  );
  return [
    ...ownCalls,
    ...varied(calls, reachOf, MAX_CALLS),
    ...varied(tests, reachOf, MAX_TESTS).filter(({ template }) => template !== withOptions?.template),
    ...(withOptions ? [withOptions] : []),
    ...of('class', direct),
  ];
}

function holdsKnownObject(value: Value, subject: Subject): boolean {
  const { objects } = subject.dictionary;
  const isKnown = is(value, 'object') && objects.includes(shapeOf(value, { kind: 'unknown' }, objects));
  return isKnown || childrenOf(value).some((child) => holdsKnownObject(child, subject));
}

export function suits({ onlyFor }: Surveyed, switchNumber = -1): boolean {
  return onlyFor?.has(switchNumber) ?? true;
}

/** The first few, and each later one that reaches something new. */
function varied<Item extends Surveyed>(
  items: Item[],
  reachOf: (item: Item) => number[],
  most: number,
): Item[] {
  const reached = new Set<number>();
  const sorted = items.map((item) => {
    const added = new Set(reachOf(item).filter((number) => !reached.has(number)));
    for (const number of added) reached.add(number);
    return { item, added };
  });
  const adding = sorted.filter(({ added }) => added.size > 0);
  const first = new Set([...new Set([...adding, ...sorted])].slice(0, most));
  return sorted.flatMap((own) =>
    first.has(own) ? own.item : own.added.size > 0 ? { ...own.item, onlyFor: own.added } : [],
  );
}

function lengthOf({ code, asWritten }: TestTemplate): number {
  const loops = code.filter(([head]) => /^(?:for|while)\b/.test(String(head))).length;
  return [...code.flat(), ...asWritten].join('').length + LOOP_LENGTH * loops;
}

/** Goes by the code and not by the clock, so that each machine tries the same. The first call gets all the `effort`. */
export function effortFor(
  template: TestTemplate,
  effort: number,
  isFirst: boolean,
): Pick<Exploration, 'tries' | 'isCostly'> {
  const isCostly = /\bawait\b|\b(?:render\w*|mount)\(/.test(
    [...template.code.flat(), ...template.hooks].join(' '),
  );
  const share = isCostly ? 25 : template.origin === 'call' && isFirst ? 1 : 4;
  return { tries: Math.ceil(effort / share), isCostly };
}
