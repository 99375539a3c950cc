import { blank, type Grammar } from '../../tree-sitter/grammar';
import { childIn, partsOf, textOf } from '../../tree-sitter/tree';
import { problemAt } from './errors';
import { importsIn } from './imports';

const BRANCHES = new Set(
  'if_statement elif_clause conditional_expression boolean_operator for_statement while_statement except_clause for_in_clause if_clause'.split(
    ' ',
  ),
);
const BLOCKS = new Set('if for while try with match'.split(' ').map((word) => `${word}_statement`));

export const grammar: Grammar = {
  wasm: () => require.resolve('tree-sitter-python/tree-sitter-python.wasm'),
  lineComment: '#',
  functions: new Set(['function_definition', 'lambda']),
  strings: new Set(['string']),

  scopeOf(node, tree) {
    if (node.type === 'class_definition') return textOf(tree, childIn(node, 'name'));
    const variable = node.type === 'assignment' ? childIn(node, 'left') : undefined;
    return variable?.type === 'identifier' ? textOf(tree, variable) : undefined;
  },

  parametersOf(fn, tree) {
    const parameters = partsOf(childIn(fn, 'parameters')).filter(({ type }) => !type.endsWith('_separator'));
    return parameters.length - Number(/^(?:self|cls)\b/.test(textOf(tree, parameters[0])));
  },

  isBranch: (node, tree) =>
    BRANCHES.has(node.type) || (node.type === 'case_clause' && textOf(tree, partsOf(node)[0]) !== '_'),
  isBlock: ({ type }) => BLOCKS.has(type),
  isDocumentation: ({ type, children }) =>
    type === 'expression_statement' && children.length === 1 && children[0]?.type === 'string',
  // The overloads of a function repeat its signature.
  mayRepeat: (node, tree) =>
    /import\w*_statement$/.test(node.type) ||
    (node.type === 'decorated_definition' &&
      node.children.some((one) => one.type === 'decorator' && /\boverload$/.test(textOf(tree, one)))),
  importsIn,
  problemAt,

  rewrites: [
    // In brackets, a line that is indented less than its statement.
    [
      /^([ \t]+)[^#\n]*(?:[-.+*/%|&=<>]|\b(?:and|or|not|in|is|if|else))[ \t]*(?:#.*)?\n(?!\1)/gm,
      (match) => match.replace(/#.*\n|\n/, (end) => ' '.repeat(end.length)),
    ],
    // Lazy imports.
    [/(?<=^[ \t]*)lazy (?:import|from)\b/gm, (match) => match.slice(5).padEnd(match.length)],
    // The default of a type parameter.
    [
      /(?<=\b(?:def|class|type) \w+\[(?:[^[\]]|\[[^[\]]*\]){0,400})=(?:[^[\],]|\[(?:[^[\]]|\[[^[\]]*\])*\])+/g,
      blank,
    ],
  ],
};
