// Code that few would write a test for. It is recognised by its names, so a gap in it is only folded away.
import type { Node } from '@babel/types';
import {
  isFunction,
  spanOf,
  textOf,
  unwrap,
  walk,
  withWrappers,
  type ParsedSource,
  type Path,
} from '../../syntax';
import type { Minor } from '../model';
import { isCall } from '../mutants/calls';
import { exitsEarly } from './same-code';
import { bindingOf } from './values/bindings';

/** How many variables a value is followed through. */
const MOST_HOPS = 3;

const LEVEL = 'log|debug|trace|verbose|info|warn|warning|error|fatal';
const LOGGERS = [
  /(?:^|\.)console\.\w+$/,
  new RegExp(`(?:^|[._#])(?:log|logging|logger|(?!audit)\\w+Logger)\\.(?:${LEVEL})$`),
  /^(?:this\.[_#]?)?(?:log|debug|warn|warning|warnOnce|deprecate|log(?:Debug|Info|Warn|Warning|Error))$/,
  /\.(?:warn|emitWarning)$/,
];
/** By the position of the argument that is a time. */
const WAITS = [/(?:^|\.)(?:sleep|delay|wait|AbortSignal\.timeout)$/, /(?:^|\.)set(?:Timeout|Interval)$/];
const TIMEOUT = /^(?!(?:is|has|on|should|did|no)[A-Z_])\w*time_?out_?(?:ms|millis|s|secs?|seconds)?$/i;
const CAPACITY = /^(?:highWaterMark|initialCapacity|(?:size|capacity)Hint)$/;
const DEVELOPMENT_FLAG = /^(?:__DEV__|__DEBUG__|DEV|DEBUG|is_?(?:dev(?:elopment)?|debug)|debug|verbose)$/i;
const PRODUCTION_FLAG = /^(?:__PROD__|PROD|is_?prod(?:uction)?)$/i;
const UNREACHABLE = /(?:^|\.)(?:assertNever|assertUnreachable|unreachable|absurd|exhaustiveCheck)$/;

/** Why few would test the code at `path`, if that is so. */
export function minorOf(source: ParsedSource, path: Path, hops = MOST_HOPS): Minor | undefined {
  return inMinorCode(source, path) ?? asMinorValue(source, path, hops);
}

/** Goes up through all that is around the code. */
function inMinorCode(source: ParsedSource, path: Path): Minor | undefined {
  for (let at: Path | undefined = path; at?.parent; at = at.parent) {
    const isBody = at === path && isFunction(at.parent.node);
    const isStatement = at.node.type.endsWith('Statement') && !isFunction(at.parent.node);
    if ((isBody || isStatement) && onlyLogs(source, at.node)) return 'logging';
    if (isCall(at.node) && isFunction(at.parent.node) && onlyLogs(source, at.node)) return 'logging';
    if (isForDevelopment(at, at.parent.node)) return 'development';
    if (at.node.type !== 'Program' && assertsExhaustion(source, at)) return 'exhaustiveness';
  }
  return undefined;
}

/** Follows a value through the operators that it is part of, to where it is used. */
function asMinorValue(source: ParsedSource, path: Path, hops: number): Minor | undefined {
  let at = path;
  while (at.parent && isPartOfValue(source, at, at.parent.node)) at = at.parent;
  const user = at.node.type === 'ObjectProperty' ? at.node : at.parent?.node;
  if (!user || isFunction(at.node)) return undefined;
  if (isCall(user) && at.key === 'arguments') {
    const position = user.arguments.findIndex((argument) => argument === at.node);
    return WAITS[position]?.test(calleeOf(source, user)) ? 'timeout' : undefined;
  }
  const target = 'key' in user ? user.key : user.type === 'VariableDeclarator' ? user.id : undefined;
  const isAssigned = user.type === 'AssignmentExpression' || user.type === 'AssignmentPattern';
  const name = lastNameOf(isAssigned ? user.left : target);
  // `timeout = setTimeout(…)` holds a timer, not a time.
  const isAmount = !isCall(unwrap(at.node)) || calleeOf(source, unwrap(at.node)).startsWith('Math.');
  if (isAmount && TIMEOUT.test(name)) return 'timeout';
  if (CAPACITY.test(name)) return 'capacity';
  if (
    name === 'displayName' &&
    user.type === 'AssignmentExpression' &&
    /^[A-Z]/.test(textOf(source, user.left))
  )
    return 'development';

  const binding =
    target && user.type === 'VariableDeclarator' && hops > 0 ? bindingOf(source, target) : undefined;
  if (!binding || binding.isShared || mayChangeState(at.node, false)) return undefined;
  const [first, ...others] = binding.reads;
  const minor = first && minorOf(source, first, hops - 1);
  return minor && others.every((read) => minorOf(source, read, hops - 1)) ? minor : undefined;
}

function isPartOfValue(source: ParsedSource, { node, key }: Path, user: Node): boolean {
  if (node.type === 'ObjectProperty') return false;
  if (isCall(user)) return key === 'arguments' && calleeOf(source, user).startsWith('Math.');
  return (
    unwrap(user) !== user ||
    /^(?:(?:Binary|Logical|Conditional|Unary)Expression|TemplateLiteral)$/.test(user.type)
  );
}

/** A call of a logger, or a statement that does nothing else. */
function onlyLogs(source: ParsedSource, wrapped: Node | null | undefined): boolean {
  const node = wrapped && unwrap(wrapped);
  switch (node?.type) {
    case 'BlockStatement':
      return node.body.length > 0 && node.body.every((statement) => onlyLogs(source, statement));
    case 'IfStatement':
      return (
        onlyLogs(source, node.consequent) &&
        (!node.alternate || onlyLogs(source, node.alternate)) &&
        !mayChangeState(node.test, true)
      );
    case 'ForOfStatement':
      return onlyLogs(source, node.body);
    case 'ExpressionStatement':
      return onlyLogs(source, node.expression);
    case 'LogicalExpression':
      return onlyLogs(source, node.right) && !mayChangeState(node.left, true);
    case 'CallExpression':
    case 'OptionalCallExpression':
      return LOGGERS.some((logger) => logger.test(calleeOf(source, node))) && !mayChangeState(node, false);
    default:
      return false;
  }
}

/** `if (!save()) log(…)` does more than log, and so does `log(await save())`. A call in a message rarely does. */
function mayChangeState(code: Node, countsCalls: boolean): boolean {
  let changes = false;
  walk(code, ({ node }) => {
    changes ||=
      /^(?:Assignment|Update|Await|Yield)Expression$/.test(node.type) || (countsCalls && isCall(node));
  });
  return changes;
}

function isForDevelopment({ node, key }: Path, owner: Node): boolean {
  switch (owner.type) {
    case 'IfStatement':
      if (key !== 'test') return needsDevelopment(owner.test, key === 'consequent');
      // A check that picks one of two results also decides what production does.
      return !owner.alternate && !returnsValue(owner.consequent) && needsDevelopment(owner.test, true);
    case 'ConditionalExpression':
      return key !== 'test' && needsDevelopment(owner.test, key === 'consequent');
    case 'LogicalExpression':
      return (
        key === 'right' && owner.operator !== '??' && needsDevelopment(owner.left, owner.operator === '&&')
      );
    case 'BlockStatement': {
      // `if (isProduction) return;` at the top of a function.
      const [first] = owner.body;
      return (
        first !== undefined && first !== node && exitsEarly(first) && needsDevelopment(first.test, false)
      );
    }
    default:
      return false;
  }
}

/** Whether a condition has this outcome only in development. */
function needsDevelopment(wrapped: Node, outcome: boolean): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'UnaryExpression')
    return node.operator === '!' && needsDevelopment(node.argument, !outcome);
  if (node.type === 'LogicalExpression') {
    const sides = [node.left, node.right].map((side) => needsDevelopment(side, outcome));
    return node.operator === (outcome ? '&&' : '||') ? sides.includes(true) : !sides.includes(false);
  }
  if (node.type !== 'BinaryExpression')
    return (outcome ? DEVELOPMENT_FLAG : PRODUCTION_FLAG).test(lastNameOf(node));
  const sides = [node.left, node.right].map(unwrap);
  const mode = sides.find((side) => side.type === 'StringLiteral')?.value;
  if (!/^[!=]==?$/.test(node.operator) || !sides.some((side) => /^(?:NODE_ENV|MODE)$/.test(lastNameOf(side))))
    return false;
  return outcome === node.operator.startsWith('=') ? mode === 'development' : mode === 'production';
}

function returnsValue(branch: Node): boolean {
  let returns = false;
  walk(branch, ({ node }) => {
    returns ||= node.type === 'ReturnStatement' && Boolean(node.argument);
    return !isFunction(node);
  });
  return returns;
}

/** `assertNever(kind)`, `kind satisfies never`, or what follows `const _: never = kind`. */
function assertsExhaustion(source: ParsedSource, path: Path): boolean {
  const { node, parent } = withWrappers(path);
  if (isCall(path.node)) return UNREACHABLE.test(calleeOf(source, path.node));
  if (node.type === 'ThrowStatement' && /\bsatisfies never\b/.test(textOf(source, node))) return true;
  const owner = parent?.node;
  const [first] =
    owner?.type === 'SwitchCase' ? owner.consequent : owner?.type === 'BlockStatement' ? owner.body : [];
  if (!first || spanOf(first).end > spanOf(node).start || parent?.key === 'body') return false;
  return /^(?:const \w+: never =|\(?[\w.]+ satisfies never\b)/.test(textOf(source, first));
}

/** As in `this.logger.warn`. */
function calleeOf(source: ParsedSource, call: Node): string {
  const namesOf = (wrapped: Node, depth: number): string[] => {
    const node = unwrap(wrapped);
    if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression')
      return [node.type === 'Identifier' || node.type === 'ThisExpression' ? textOf(source, node) : '()'];
    return [...(depth > 0 ? namesOf(node.object, depth - 1) : ['()']), lastNameOf(node)];
  };
  return isCall(call) ? namesOf(call.callee, 2).join('.') : '';
}

/** The `b` of `b`, `a.b`, `a.#b` or `a['b']`. */
function lastNameOf(node: Node | undefined): string {
  if (node?.type === 'Identifier') return node.name;
  if (node?.type === 'PrivateName') return node.id.name;
  if (node?.type !== 'MemberExpression' && node?.type !== 'OptionalMemberExpression') return '';
  if (node.property.type === 'StringLiteral') return node.property.value;
  return node.computed ? '' : lastNameOf(node.property);
}
