// Runs on the syntax thread.
import type { CallExpression, NewExpression, Node } from '@babel/types';
import {
  isFunction,
  isInInstance,
  parseSource,
  spanOf,
  textOf,
  unwrap,
  walk,
  type ParsedSource,
  type Path,
} from '../../syntax';
import { scopeOf } from '../mutants/scopes';
import { loadedBy } from './import-uses';

/** What loading one module does. */
export interface ModuleLoading {
  specifiers: string[];
  /** The specifiers that it imports only for their side effects. */
  bare: string[];
  /** Whether its own code does more than declare. */
  hasEffects: boolean;
}

export function moduleLoading({ file, text }: { file: string; text: string }): ModuleLoading {
  const source = parseSource(file, text);
  let hasEffects = false;
  walk(source.program, (path) => {
    if (path.parent && isInInstance(source, path.node)) return false;
    hasEffects ||= isEffect(source, path);
    return !hasEffects && !runsLater(source, path);
  });
  const bare = source.program.body.flatMap((node) =>
    node.type === 'ImportDeclaration' && node.specifiers.length === 0 ? [node.source.value] : [],
  );
  return { specifiers: loadedBy(source), bare, hasEffects };
}

function runsLater(source: ParsedSource, path: Path): boolean {
  const { node } = path;
  if (isFunction(node)) return !isCalledAtOnce(source, path);
  return /^Class\w*Property$/.test(node.type) && 'static' in node && !node.static;
}

/** `(() => { … })()`, or the callback of a call that counts as pure. */
function isCalledAtOnce(source: ParsedSource, { parent, key }: Path): boolean {
  if (parent && unwrap(parent.node) !== parent.node) return isCalledAtOnce(source, parent);
  return key === 'callee' || (key === 'arguments' && !(parent && callsReactFactory(source, parent)));
}

function isEffect(source: ParsedSource, path: Path): boolean {
  const { node } = path;
  switch (node.type) {
    case 'CallExpression':
    case 'NewExpression':
      return !isPureCall(source, path, node);
    case 'AssignmentExpression':
      return !isOwn(path, node.left);
    case 'UpdateExpression':
      return !isOwn(path, node.argument);
    case 'UnaryExpression':
      return node.operator === 'delete';
    case 'TSImportEqualsDeclaration':
      return node.moduleReference.type === 'TSExternalModuleReference';
    default:
      return /^(?:Decorator|ThrowStatement|(?:Await|Import|OptionalCall|TaggedTemplate)Expression)$/.test(
        node.type,
      );
  }
}

const PURE_GLOBAL =
  /^(?:Symbol(?:\.for)?|(?:Weak)?(?:Map|Set)|RegExp|\w*Error|\w*Array(?:\.(?:from|of))?|BigInt|Boolean|Date(?:\.now)?|Number(?:\.\w+)?|String(?:\.\w+)?|Math\.\w+|JSON\.\w+|Intl\.\w+|URL|Text(?:En|De)coder|Object\.(?:create|entries|freeze|fromEntries|keys|values))$/;
const PURE_METHOD =
  /^(?:bind|concat|filter|flat|flatMap|join|map|repeat|replace|slice|split|to(?:Lower|Upper)Case|trim)$/;

function isPureCall(source: ParsedSource, path: Path, node: CallExpression | NewExpression): boolean {
  const { start } = spanOf(node);
  if (/[#@]__PURE__\s*\*\/\s*$/.test(source.text.slice(Math.max(0, start - 40), start))) return true;
  const callee = unwrap(node.callee);
  // The body of such a function is checked instead of the call.
  if (isFunction(callee) || callsReactFactory(source, path)) return true;
  const name = textOf(source, callee);
  if (PURE_GLOBAL.test(name)) return !scopeOf(path, name.replace(/\..*/, ''));
  const isMethod = callee.type === 'MemberExpression' && !callee.computed;
  // A callback that is given by name could do anything.
  const isNamed = node.arguments.some((value) => /^(?:Identifier|MemberExpression)$/.test(value.type));
  return isMethod && PURE_METHOD.test(textOf(source, callee.property)) && !isNamed;
}

const REACT_FACTORY = /^(?:createContext|createRef|forwardRef|lazy|memo)$/;

/** These only make an object, and call none of their arguments. */
function callsReactFactory(source: ParsedSource, path: Path): boolean {
  if (path.node.type !== 'CallExpression') return false;
  const [local = '', ...members] = textOf(source, path.node.callee).split('.');
  const specifier = source.program.body
    .flatMap((node) =>
      node.type === 'ImportDeclaration' && node.source.value === 'react' ? node.specifiers : [],
    )
    .find((one) => one.local.name === local);
  if (!specifier || scopeOf(path, local)?.node !== source.program) return false;
  const imported = specifier.type === 'ImportSpecifier' ? [textOf(source, specifier.imported)] : [];
  return REACT_FACTORY.test([...imported, ...members].join('.'));
}

/** A variable of the module, or a property of a function or class that it declares. */
function isOwn(path: Path, target: Node): boolean {
  const node = unwrap(target);
  if (node.type === 'Identifier') return scopeOf(path, node.name) !== undefined;
  const owner = node.type === 'MemberExpression' ? unwrap(node.object) : undefined;
  const scope = owner?.type === 'Identifier' ? scopeOf(path, owner.name) : undefined;
  if (owner?.type !== 'Identifier' || !scope) return false;
  let isDeclaredHere = false;
  walk(scope.node, ({ node: other }) => {
    if ('id' in other && other.id?.type === 'Identifier' && other.id.name === owner.name) {
      const value = other.type === 'VariableDeclarator' && other.init ? unwrap(other.init) : other;
      isDeclaredHere ||= isFunction(value) || /^(?:Class|Object|Array)/.test(value.type);
    }
    return other === scope.node || other.type.endsWith('Declaration');
  });
  return isDeclaredHere;
}
