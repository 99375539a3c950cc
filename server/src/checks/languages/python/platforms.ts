// On which platforms a statement can run. A condition lists their values of `sys.platform`, and is empty for all.
import {
  ancestorsOf,
  childIn,
  childrenIn,
  partsOf,
  textOf,
  type Node,
  type Tree,
} from '../../tree-sitter/tree';
import { UNSURE } from '../language';

/** Undefined where the platform does not decide. */
type Truth = boolean | undefined;
type Value = string | string[] | Truth;
/** What expressions give on one platform, by their text. */
type Platform = ReadonlyMap<string, string>;

/** Each value of `sys.platform`, with that of `platform.system()`. */
const PLATFORMS = Object.entries({
  linux: 'Linux',
  darwin: 'Darwin',
  win32: 'Windows',
  aix: 'AIX',
  android: 'Android',
  cygwin: 'CYGWIN_NT',
  emscripten: 'Emscripten',
  freebsd14: 'FreeBSD',
  ios: 'iOS',
  msys: 'MSYS_NT',
  netbsd10: 'NetBSD',
  openbsd7: 'OpenBSD',
  sunos5: 'SunOS',
  wasi: 'wasi',
}).map(([name, system]) => ({
  name,
  platform: new Map([
    ['sys.platform', name],
    ['platform.system()', system],
    ['os.name', name === 'win32' ? 'nt' : 'posix'],
  ]),
}));

export function conditionOf(statement: Node, tree: Tree): string | undefined {
  const guards = ancestorsOf(statement).flatMap(guardsOf);
  if (guards.length === 0) return undefined;
  let isUnsure = false;
  const names = PLATFORMS.flatMap(({ name, platform }) => {
    const results = guards.map(([test, needed]) => ({ needed, truth: truthOf(test, tree, platform) }));
    if (results.some(({ needed, truth }) => truth === !needed)) return [];
    isUnsure ||= results.some(({ truth }) => truth === undefined);
    return name;
  });
  return [...names, ...(isUnsure ? [UNSURE] : [])].join(' ') || 'none';
}

export function byPlatform(conditions: readonly string[]): Set<string>[] {
  const builds = PLATFORMS.map(({ name }) =>
    conditions.filter((one) => !one || one.split(' ').includes(name)),
  );
  const distinct = new Map(builds.map((met) => [met.join('\n'), new Set(met)]));
  return [...distinct.values()];
}

/** The tests that lead into one branch of an `if`, each with the result that it must have. */
function guardsOf(branch: Node): [test: Node | undefined, needed: boolean][] {
  const { field, parent } = branch;
  if (field === 'consequence') return [[childIn(parent, 'condition'), true]];
  if (field !== 'alternative' || !parent) return [];
  const earlier = parent.children.filter(({ type, start }) => type === 'elif_clause' && start < branch.start);
  return [parent, ...earlier].map((one) => [childIn(one, 'condition'), false]);
}

function truthOf(test: Node | undefined, tree: Tree, platform: Platform): Truth {
  const value = valueOf(test, tree, platform);
  return typeof value === 'boolean' ? value : undefined;
}

function valueOf(node: Node | undefined, tree: Tree, platform: Platform): Value {
  const known = platform.get(textOf(tree, node));
  if (known !== undefined) return known;
  const parts = (): Value[] => partsOf(node).map((part) => valueOf(part, tree, platform));
  const truths = (): Truth[] => partsOf(node).map((part) => truthOf(part, tree, platform));
  switch (node?.type) {
    case 'string':
      return /^["']([\w-]*)["']$/.exec(textOf(tree, node))?.[1];
    case 'tuple':
    case 'list':
    case 'set': {
      const items = parts();
      return items.every((one) => typeof one === 'string') ? items : undefined;
    }
    case 'parenthesized_expression':
    case 'argument_list':
      return partsOf(node).length === 1 ? parts()[0] : undefined;
    case 'not_operator':
      return not(truths()[0]);
    case 'boolean_operator': {
      const [results, decisive] = [truths(), textOf(tree, childIn(node, 'operator')) === 'or'];
      if (results.includes(decisive)) return decisive;
      return results.includes(undefined) ? undefined : !decisive;
    }
    case 'comparison_operator':
      return compare(
        childrenIn(node, 'operators')
          .map(({ type }) => type)
          .join(),
        parts(),
      );
    case 'call':
      return resultOfCall(node, tree, platform);
    default:
      return undefined;
  }
}

function compare(operator: string, [left, right]: Value[]): Truth {
  if (typeof left !== 'string' || right === undefined || typeof right === 'boolean') return undefined;
  const [isEqual, isIn] = [left === right, right.includes(left)];
  return { '==': isEqual, '!=': !isEqual, in: isIn, 'not in': !isIn }[operator];
}

/** For the methods `lower` and `startswith` of a string. */
function resultOfCall(call: Node, tree: Tree, platform: Platform): Value {
  const callee = childIn(call, 'function');
  const text = valueOf(childIn(callee, 'object'), tree, platform);
  const method = textOf(tree, childIn(callee, 'attribute'));
  if (typeof text !== 'string') return undefined;
  if (method === 'lower') return text.toLowerCase();
  const starts = valueOf(childIn(call, 'arguments'), tree, platform);
  if (method !== 'startswith' || starts === undefined || typeof starts === 'boolean') return undefined;
  return [starts].flat().some((start) => text.startsWith(start));
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}
