// What the complexity rules measure. docs/rules.md says how each construct counts.
import type { Node } from '@babel/types';
import {
  FUNCTIONS,
  isFunction,
  nameNodeOf,
  qualifiedName,
  spanOf,
  textOf,
  withWrappers,
  type ParsedSource,
  type Path,
} from '../../../syntax';
import { functionAround, nearest } from '../../file/ancestors';
import type { FunctionLabel, MeasuredFunction } from '../../file/code';
import type { IndexedSource } from '../../file/indexed-source';

type FunctionNode = Extract<Node, { type: (typeof FUNCTIONS)[number] }>;

const SUITE = /^(?:(?:test\.)?[fx]?describe\b|(?:suite|context)(?:\.(?:only|skip))?$)/;
const LOOPS = [
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
  'WhileStatement',
  'DoWhileStatement',
] as const;
const BLOCKS = ['IfStatement', 'SwitchStatement', 'TryStatement', 'WithStatement', ...LOOPS] as const;
const BLOCK_TYPES = new Set<string>(BLOCKS);
const LOGICAL_ASSIGNMENTS = new Set(['&&=', '||=', '??=']);

const blockAround = nearest(({ node }) => isFunction(node) || BLOCK_TYPES.has(node.type));

/** The branches of a nested function do not count for the outer one. */
export function measureFunctions(file: IndexedSource): MeasuredFunction[] {
  const lineOf = (offset: number): number => file.source.lines.positionAt(offset).line;
  const byNode = new Map<Node, MeasuredFunction>();
  for (const path of file.ofTypes(FUNCTIONS)) {
    const { start, end } = spanOf(path.node);
    const parameters = path.node.params.filter(
      (one) => one.type !== 'Identifier' || one.name !== 'this',
    ).length;
    byNode.set(path.node, {
      span: { start, end },
      isSuite: () => isSuite(file.source, path),
      label: () => labelOf(file.source, path),
      lines: lineOf(end) - lineOf(start) + 1,
      parameters,
      nesting: 0,
      cyclomatic: 1,
    });
  }
  const climb = (from: Path): { owner?: MeasuredFunction; depth: number } => {
    let depth = 0;
    for (let at = blockAround(from); at; at = blockAround(at.parent)) {
      if (isFunction(at.node)) return { owner: byNode.get(at.node), depth };
      const isElseIf = at.key === 'alternate' && at.node.type === 'IfStatement';
      if (!isElseIf) depth++;
    }
    return { depth };
  };
  for (const { owner } of branchesIn(file).map(climb)) if (owner) owner.cyclomatic++;
  for (const { owner, depth } of file.ofTypes(BLOCKS).map(climb))
    if (owner) owner.nesting = Math.max(owner.nesting, depth);
  return [...byNode.values()].toSorted((a, b) => a.span.start - b.span.start);
}

function branchesIn(file: IndexedSource): Path[] {
  return [
    ...file.ofTypes(['IfStatement', 'ConditionalExpression', 'LogicalExpression', 'CatchClause', ...LOOPS]),
    ...file.ofType('SwitchCase').filter(({ node }) => node.test),
    ...file.ofType('AssignmentExpression').filter(({ node }) => LOGICAL_ASSIGNMENTS.has(node.operator)),
  ];
}

function isSuite(source: ParsedSource, { key, parent }: Path): boolean {
  const call = key === 'arguments' ? parent?.node : undefined;
  return call?.type === 'CallExpression' && SUITE.test(textOf(source, call.callee));
}

function labelOf(source: ParsedSource, path: Path<FunctionNode>): FunctionLabel {
  const holder = withWrappers(path).parent?.node;
  const nameNode = nameNodeOf(path.node) ?? (holder && nameNodeOf(holder));
  if (nameNode) {
    const own = nameNode.type === 'Identifier' ? nameNode.name : textOf(source, nameNode);
    const { start } = spanOf(nameNode);
    return {
      name: qualifiedName(source, path),
      code: functionAround(path.parent) ? own : '',
      focus: { start, end: start + own.length },
    };
  }
  const { start } = spanOf(path.node);
  const head = source.text.slice(start, spanOf(path.node.body).start).split('\n', 1)[0] ?? '';
  const focus = { start, end: start + head.trimEnd().length };
  if (holder?.type !== 'CallExpression' && holder?.type !== 'NewExpression')
    return { name: qualifiedName(source, path) || 'function', code: '', focus };
  const callee = holder.callee.type === 'MemberExpression' ? holder.callee.property : holder.callee;
  const title = holder.arguments.find(({ type }) => type === 'StringLiteral');
  const name = `${callee.type === 'Identifier' ? callee.name : ''}(${title ? `${textOf(source, title)}, ` : ''}() => …)`;
  return { name, code: name, focus };
}
