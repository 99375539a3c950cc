// What the grammar accepts, and Python 3 does not.
import type { SyntaxProblem } from '../../../syntax';
import { childIn, isComment, partsOf, textOf, type Node, type Tree } from '../../tree-sitter/tree';

type Check = (node: Node, tree: Tree) => SyntaxProblem | undefined;

const CHECKS: Record<string, Check[]> = {
  module: [brokenLine, wrongIndentation],
  block: [wrongIndentation],
  if_statement: [wrongIndentation],
  try_statement: [wrongIndentation, missingHandler],
  decorated_definition: [wrongIndentation],
  argument_list: [misplacedArgument],
  parameters: [misplacedParameter],
  lambda_parameters: [misplacedParameter],
  print_statement: [oldStatement],
  exec_statement: [oldStatement],
};

export function problemAt(node: Node, tree: Tree): SyntaxProblem | undefined {
  return CHECKS[node.type]?.map((check) => check(node, tree)).find(Boolean);
}

/** The grammar takes an empty block, and lines of one block at different depths. */
function wrongIndentation(node: Node, { text }: Tree): SyntaxProblem | undefined {
  const hasClauses = node.type === 'if_statement' || node.type === 'try_statement';
  const statements = hasClauses
    ? [node, ...node.children.filter(({ type }) => type.endsWith('_clause'))]
    : partsOf(node);
  if (node.type === 'block' && statements.length === 0)
    return { offset: node.parent?.start ?? 0, reason: 'Expected an indented block after this' };
  const indented = statements.flatMap(({ start }) => {
    const lineStart = text.lastIndexOf('\n', start - 1) + 1;
    const indent = text.slice(lineStart, start).replace(/^.*\f/, '');
    return /\S/.test(indent) || text[lineStart - 2] === '\\' ? [] : { start, indent };
  });
  const wanted = node.type === 'module' ? '' : indented[0]?.indent;
  const odd = indented.find(({ indent }) => indent.length !== wanted?.length);
  return odd && { offset: odd.start, reason: 'Unexpected indentation' };
}

/** The grammar reads on in the next line where a statement is unfinished, also outside brackets. */
function brokenLine(_: Node, tree: Tree): SyntaxProblem | undefined {
  const tokens = tokensOf(tree);
  let depth = 0;
  const last = tokens.find(({ type, end }, at) => {
    const next = tokens[at + 1];
    depth += Number(/^[([{]$/.test(type)) - Number(/^[)\]}]$/.test(type));
    if (!next || depth > 0 || type === 'line_continuation') return false;
    return /(?<!\\)\n/.test(tree.text.slice(end, next.start).replace(/#.*/g, '')) && !startsStatement(next);
  });
  return last && { offset: last.start, reason: 'The line ends in the middle of a statement' };
}

function tokensOf({ nodes }: Tree): Node[] {
  let passed = 0;
  return nodes.filter((node) => {
    const { type, start, end, children } = node;
    const isToken = start >= passed && start < end && (children.length === 0 || type === 'string');
    if (isToken) passed = end;
    return isToken && !isComment(node);
  });
}

function startsStatement({ type, start, parent }: Node): boolean {
  if (!parent || /^(?:el(?:if|se)|except\w*|finally)_clause$|^line_continuation$/.test(type)) return true;
  if (/^(?:module|block|decorated_definition)$/.test(parent.type)) return true;
  return parent.start === start && startsStatement(parent);
}

function missingHandler({ start, children }: Node): SyntaxProblem | undefined {
  return children.some(({ type }) => /^(?:except|finally)/.test(type))
    ? undefined
    : { offset: start, reason: 'Expected `except` or `finally` after this' };
}

function misplacedArgument(list: Node, tree: Tree): SyntaxProblem | undefined {
  const names = new Set<string>();
  let hasMapping = false;
  for (const argument of partsOf(list)) {
    const { type, start: offset } = argument;
    if (type === 'keyword_argument') {
      const name = textOf(tree, childIn(argument, 'name'));
      if (names.has(name)) return { offset, reason: `The argument \`${name}\` is given twice` };
      names.add(name);
    } else if (type === 'dictionary_splat') hasMapping = true;
    else if (hasMapping || (names.size > 0 && tree.text[offset] !== '*'))
      return { offset, reason: 'A positional argument must come before the keyword arguments' };
  }
  return undefined;
}

function misplacedParameter(list: Node, tree: Tree): SyntaxProblem | undefined {
  const names = new Set<string>();
  let [hasDefault, isByKeyword, hasMapping] = [false, false, false];
  for (const parameter of partsOf(list).filter(({ type }) => type !== 'positional_separator')) {
    const { type, start: offset } = parameter;
    const [head = ''] = textOf(tree, parameter).split(/[:=]/, 1);
    const name = head.replace(/[*\s]/g, '');
    if (hasMapping) return { offset, reason: 'No parameter can follow the one with `**`' };
    if (names.has(name)) return { offset, reason: `There are two parameters \`${name}\`` };
    names.add(name);
    hasMapping = head.startsWith('**');
    isByKeyword ||= head.startsWith('*');
    if (type.endsWith('default_parameter')) hasDefault = true;
    else if (hasDefault && !isByKeyword)
      return { offset, reason: 'A parameter without a default must come before those with one' };
  }
  return undefined;
}

/** Some of Python 2's statements, such as `print >> log, a`, are expressions in Python 3. */
function oldStatement(node: Node, tree: Tree): SyntaxProblem | undefined {
  const [, name] = /^(print|exec)\b\s*(?!(?:not|in|is)\b)[\w'"{]/.exec(textOf(tree, node)) ?? [];
  return name ? { offset: node.start, reason: `Expected \`(\` after \`${name}\`` } : undefined;
}
