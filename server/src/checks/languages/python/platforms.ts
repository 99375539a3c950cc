// On which platforms a statement can run. A condition is a list of their names, and empty for all of them.
import { ancestorsOf, childIn, partsOf, textOf, type Node, type Tree } from '../../tree-sitter/tree';

/** Undefined where the platform does not decide. */
type Truth = boolean | undefined;

const PLATFORMS = ['linux', 'macos', 'windows', 'other'];
/** What each expression gives on each of `PLATFORMS`. On others, `sys.platform` and `platform.system()` give none of these. */
const VALUES = new Map([
  ['sys.platform', ['linux', 'darwin', 'win32']],
  ['platform.system()', ['Linux', 'Darwin', 'Windows']],
  ['os.name', ['posix', 'posix', 'nt', 'posix']],
]);
const TEST = /^([\w.]+?(?:\(\))?)\s*(==|!=|\bin\b|\bnot\s+in\b|\.startswith)\s*(.*)$/s;
const STRING = /"([\w-]*)"|'([\w-]*)'/g;

export function conditionOf(statement: Node, tree: Tree): string | undefined {
  const guards = ancestorsOf(statement).flatMap(guardsOf);
  const possible = PLATFORMS.filter((_, platform) =>
    guards.every(([test, needed]) => truthOf(test, tree, platform) !== !needed),
  );
  return possible.length === PLATFORMS.length ? undefined : possible.join(' ') || 'none';
}

export function byPlatform(conditions: readonly string[]): Set<string>[] {
  return PLATFORMS.map((name) => new Set(conditions.filter((one) => !one || one.split(' ').includes(name))));
}

/** The tests that lead into one branch of an `if`, each with the result that it must have. */
function guardsOf(branch: Node): [test: Node | undefined, needed: boolean][] {
  const { field, parent } = branch;
  if (field === 'consequence') return [[childIn(parent, 'condition'), true]];
  if (field !== 'alternative' || !parent) return [];
  const earlier = parent.children.filter(({ type, start }) => type === 'elif_clause' && start < branch.start);
  return [parent, ...earlier].map((one) => [childIn(one, 'condition'), false]);
}

function truthOf(test: Node | undefined, tree: Tree, platform: number): Truth {
  const operands = (): Truth[] => partsOf(test).map((part) => truthOf(part, tree, platform));
  switch (test?.type) {
    case 'parenthesized_expression':
      return operands()[0];
    case 'not_operator':
      return not(operands()[0]);
    case 'boolean_operator': {
      const [results, decisive] = [operands(), textOf(tree, childIn(test, 'operator')) === 'or'];
      if (results.includes(decisive)) return decisive;
      return results.includes(undefined) ? undefined : !decisive;
    }
    default:
      return truthOfComparison(textOf(tree, test), platform);
  }
}

function truthOfComparison(text: string, platform: number): Truth {
  const [, subject = '', operator = '', rest = ''] = TEST.exec(text) ?? [];
  const values = VALUES.get(subject);
  if (!values || /[^\s,()[\]{}]/.test(rest.replace(STRING, ''))) return undefined;
  const names = Array.from(rest.matchAll(STRING), ([, double, single]) => double ?? single ?? '');
  const fits = (value: string, name: string): boolean =>
    operator === '.startswith' ? value.startsWith(name) : value === name;
  const own = values[platform];
  const namesAnother = names.some((name) => !values.some((value) => fits(value, name)));
  if (own === undefined && namesAnother) return undefined;
  const matches = own !== undefined && names.some((name) => fits(own, name));
  return /^(?:!=|not)/.test(operator) ? !matches : matches;
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}
