import type { SyntaxProblem } from '../../../syntax';
import { asName, blank, type Grammar } from '../../tree-sitter/grammar';
import {
  childIn,
  childrenIn,
  isComment,
  partsOf,
  textOf,
  type Node,
  type Tree,
} from '../../tree-sitter/tree';
import { importsIn } from './imports';

const BRANCHES = new Set(
  'if_statement for_statement expression_case type_case communication_case && ||'.split(' '),
);
const BLOCKS = new Set(
  'if for expression_switch type_switch select'.split(' ').map((word) => `${word}_statement`),
);

export const grammar: Grammar = {
  wasm: () => require.resolve('tree-sitter-go/tree-sitter-go.wasm'),
  lineComment: '//',
  functions: new Set(['function_declaration', 'method_declaration', 'func_literal']),
  strings: new Set(['interpreted_string_literal', 'raw_string_literal']),

  scopeOf(node, tree) {
    if (node.type === 'var_spec') return textOf(tree, childIn(node, 'name'));
    const [receiver] = node.type === 'method_declaration' ? partsOf(childIn(node, 'receiver')) : [];
    return receiver && /[\p{L}\d_]+/u.exec(textOf(tree, childIn(receiver, 'type')))?.[0];
  },

  parametersOf: (fn) =>
    partsOf(childIn(fn, 'parameters')).reduce(
      (sum, one) => sum + Math.max(childrenIn(one, 'name').length, 1),
      0,
    ),
  isBranch: ({ type }) => BRANCHES.has(type),
  isBlock: ({ type, field }) => BLOCKS.has(type) && field !== 'alternative',
  // A test function holds the table of its cases.
  isSuite: (fn, tree) =>
    /^(?:Test|Benchmark|Fuzz)/.test(textOf(tree, childIn(fn, 'name'))) &&
    textOf(tree, childIn(fn, 'parameters')).includes('*testing.'),
  mayRepeat: ({ type }) => type === 'import_declaration' || type === 'package_clause',
  importsIn,
  problemAt,

  rewrites: [
    // Since Go 1.26, `new` takes a value too. A function of the project may also have one of these names.
    [
      /\b(?:new|make)(?=\((?!\**(?:\[|map\[|chan\b|<-|struct\b|interface\b|func\b))|\((?:map)?\[[\w.]*\][\w.*]+[{(])/g,
      asName,
    ],
    // A group on one line.
    [/(?<=\b(?:const|var|type) )\([^;\n]*\)$/gm, (match) => ` ${match.slice(1, -1)} `],
    // The type parameters of a method.
    [/(?<=^func \([^)\n]*\) \w+)\[.*?\](?=\()/gm, blank],
  ],
};

/** The grammar takes any statement anywhere, and a line break in any list. */
function problemAt(node: Node, { text }: Tree): SyntaxProblem | undefined {
  const { type, start, parent } = node;
  if (type === 'source_file' && partsOf(node)[0]?.type !== 'package_clause')
    return { offset: partsOf(node)[0]?.start ?? 0, reason: 'Expected `package`' };
  if (parent?.type === 'source_file' && /(?<!empty)_statement$|^short_var|^block$/.test(type))
    return {
      offset: start,
      reason: type === 'block' ? 'This `{` must be on the line before' : 'A statement must be in a function',
    };
  if (type !== 'literal_value' && type !== 'argument_list' && type !== 'parameter_list') return undefined;
  const [last, closer] = node.children.filter((child) => !isComment(child)).slice(-2);
  return last?.isNamed && text.slice(last.end, closer?.start).includes('\n')
    ? { offset: last.end - 1, reason: 'Expected `,` before the line break' }
    : undefined;
}
