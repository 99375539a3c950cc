// Which files the go command builds together. A condition is an expression as `//go:build` has it. That of a
// test has a second line with its folder, as a build has the tests of one package at most.
import { posix } from 'node:path';
import { groupBy } from '../../../group-by';

type Tags = ReadonlySet<string>;
type Test = (tags: Tags) => boolean;

/** The architectures of each system, as in `go tool dist list`, with those that only other compilers have. */
const PORTS = Object.entries({
  linux: `amd64 386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x
    armbe arm64be mips64p32 mips64p32le ppc riscv s390 sparc sparc64`,
  aix: 'ppc64',
  android: '386 amd64 arm arm64',
  darwin: 'amd64 arm64',
  dragonfly: 'amd64',
  freebsd: '386 amd64 arm arm64 riscv64',
  hurd: '386',
  illumos: 'amd64',
  ios: 'amd64 arm64',
  js: 'wasm',
  nacl: 'amd64p32',
  netbsd: '386 amd64 arm arm64',
  openbsd: '386 amd64 arm arm64 mips64 ppc64 riscv64',
  plan9: '386 amd64 arm',
  solaris: 'amd64',
  wasip1: 'wasm',
  windows: '386 amd64 arm arm64',
  zos: 's390x',
}).flatMap(([system, all]) => all.split(/\s+/).map((architecture) => ({ system, architecture })));
const SYSTEMS = new Set(PORTS.map(({ system }) => system));
const ARCHITECTURES = new Set(PORTS.map(({ architecture }) => architecture));
const NOT_UNIX = new Set(['js', 'nacl', 'plan9', 'wasip1', 'windows', 'zos']);
const ALSO: Record<string, string> = { android: 'linux', illumos: 'solaris', ios: 'darwin' };
/** They follow from other tags, or by convention no build has them. */
const NOT_CHOSEN = new Set([...SYSTEMS, ...ARCHITECTURES, 'unix', 'gc', 'ignore', 'tools']);
const MOST_CHOICES = 256;
const TAG = /[\p{L}\d_.]+/gu;

/** `written` is what the file's text asks for. */
export function conditionOf(file: string, written?: string): string {
  const expression = [written ?? [], tagsInName(file)].flat().join(' && ');
  return file.endsWith('_test.go') ? `${expression}\n${posix.dirname(file)}` : expression;
}

/** What the end of a name such as `disk_linux_arm.go` asks for. */
function tagsInName(file: string): string[] {
  const [stem = ''] = posix.basename(file).split('.', 1);
  const [last = '', before = ''] = stem
    .replace(/_test$/, '')
    .split('_')
    .slice(1)
    .toReversed();
  if (SYSTEMS.has(before) && ARCHITECTURES.has(last)) return [before, last];
  return SYSTEMS.has(last) || ARCHITECTURES.has(last) ? [last] : [];
}

export function* byTestedPackage(conditions: readonly string[]): Iterable<Set<string>> {
  const plain = conditions.filter((one) => !one.includes('\n'));
  const tests = groupBy(conditions, (one) => one.split('\n').slice(1));
  for (const own of [[], ...tests.values()]) yield new Set([...plain, ...own]);
}

/** Of the builds that meet the same conditions, only the first is given. */
export function* byPlatformAndTags(conditions: readonly string[]): Iterable<Set<string>> {
  const expressions = conditions.map((one) => one.split('\n', 1).join());
  const tests = expressions.map(testOf);
  const given = new Set<string>();
  for (const tags of tagsOfBuilds(new Set(expressions.flatMap((one) => one.match(TAG) ?? [])))) {
    const results = tests.map((holds) => Number(holds(tags)));
    if (!given.has(results.join(''))) yield new Set(conditions.filter((_, at) => results[at]));
    given.add(results.join(''));
  }
}

function* tagsOfBuilds(named: Tags): Iterable<Tags> {
  const free = [...named].filter((tag) => !NOT_CHOSEN.has(tag));
  if (named.has('gc') && !named.has('gccgo')) free.push('gccgo');
  for (const chosen of choicesAmong(free)) {
    // A release has the tags of all earlier ones.
    const releases = free.filter((tag) => chosen.some((one) => releaseOf(one) >= releaseOf(tag)));
    const common = [...chosen, ...releases, ...(chosen.includes('gccgo') ? [] : ['gc'])];
    for (const { system, architecture } of PORTS) {
      const tags = new Set([...common, system, architecture, ALSO[system] ?? system]);
      yield NOT_UNIX.has(system) ? tags : tags.add('unix');
    }
  }
}

/** The smallest come first. Where they are too many, all tags together stand for the rest. */
function choicesAmong(tags: string[]): string[][] {
  const choices: string[][] = [[]];
  for (const chosen of choices) {
    if (choices.length > MOST_CHOICES) return [...choices, tags];
    choices.push(...tags.slice(tags.indexOf(chosen.at(-1) ?? '') + 1).map((tag) => [...chosen, tag]));
  }
  return choices;
}

function releaseOf(tag: string): number {
  return Number(/^go1\.(\d+)$/.exec(tag)?.[1]);
}

function testOf(expression: string): Test {
  const words = (expression.match(/&&|\|\||[!()]|[\p{L}\d_.]+/gu) ?? []).toReversed();
  const take = (word: string): boolean => words.at(-1) === word && words.pop() === word;
  const joined = (operator: string, operand: () => Test): Test => {
    const parts = [operand()];
    while (take(operator)) parts.push(operand());
    return (tags) => parts[operator === '&&' ? 'every' : 'some']((part) => part(tags));
  };
  const whole = (): Test => joined('||', () => joined('&&', single));
  const single = (): Test => {
    const word = words.pop();
    if (word !== '!' && word !== '(') return (tags) => word === undefined || tags.has(word);
    const inner = word === '!' ? single() : whole();
    if (word === '(') take(')');
    return word === '!' ? (tags) => !inner(tags) : inner;
  };
  return whole();
}
