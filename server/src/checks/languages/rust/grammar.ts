import { asName, blank, type Grammar } from '../../tree-sitter/grammar';
import { childIn, partsOf, textOf } from '../../tree-sitter/tree';
import { attributesOf, importsIn } from './imports';

const BRANCHES = new Set(['if_expression', 'for_expression', 'while_expression', 'loop_expression']);
const BLOCKS = new Set([...BRANCHES, 'match_expression']);

export const grammar: Grammar = {
  wasm: () => require.resolve('tree-sitter-rust/tree-sitter-rust.wasm'),
  lineComment: '//',
  functions: new Set(['function_item', 'closure_expression']),
  strings: new Set(['string_literal', 'raw_string_literal']),

  scopeOf(node, tree) {
    if (node.type === 'impl_item') return textOf(tree, childIn(node, 'type')).replace(/<[^]*/, '');
    return /^(?:mod|trait|static|const)_item$/.test(node.type)
      ? textOf(tree, childIn(node, 'name'))
      : undefined;
  },

  parametersOf: (fn) =>
    partsOf(childIn(fn, 'parameters')).filter(
      (one) =>
        !/^(?:self_parameter|attribute_item)$/.test(one.type) && childIn(one, 'pattern')?.type !== 'self',
    ).length,

  isBranch(node, tree) {
    const { type, field, parent } = node;
    // Elsewhere, these are two references and a closure without parameters.
    if (type === '&&' || type === '||') return field === 'operator' || parent?.type === 'let_chain';
    if (type === 'match_arm') return textOf(tree, childIn(node, 'pattern')) !== '_';
    const isGuard = field === 'condition' && parent?.type === 'match_pattern';
    const isLetElse = field === 'alternative' && parent?.type === 'let_declaration';
    return BRANCHES.has(type) || isGuard || isLetElse;
  },

  isBlock: ({ type, parent }) => BLOCKS.has(type) && parent?.type !== 'else_clause',
  mayRepeat: (node, tree) =>
    /^(?:use_declaration|extern_crate_declaration|attribute_item)$/.test(node.type) ||
    (/^(?:mod|function)_item$/.test(node.type) &&
      attributesOf(node, tree).some((one) => /\btest\b/.test(one))),
  importsIn,
  expressionEnd: ';',

  rewrites: [
    // Tokens that a macro takes.
    [/~const\b|[~$]/g, blank],
    // Words that are keywords only in some places.
    [/(?<=&)raw\b(?! (?:const|mut)\b)|\b(?:try|char|str|bool|[iuf]\d+|[iu]size)(?=!|: | @)/g, asName],
    // Attributes of patterns, parameters and expressions.
    [/#\[(?:[^[\]]|\[[^[\]]*\]){1,400}\](?!\s*(?:pub\S* )?(?:async )?(?:mod|fn)\b)/g, blank],
    [/(?<=\bdyn )'\w+ \+|\bsafe(?= (?:fn|static)\b)|\bunsafe(?= static\b| extern(?: "[^"]*")? \{)/g, blank],
    [/\(\)(?=: )/g, () => 'U '],
    [/(?<=\bstruct \w+(?:<[^;{(]{1,200}>)?\s+)where[^;{]*(?=;)/g, blank],
    // The manifest at the start of a script.
    [/^(?:#!.*\n)?\s*(-{3,}).*\n[^]*?\n\1/g, blank],
    // Nightly features.
    [
      /(?<!!)\[const\]|\bconst(?= (?:unsafe )?(?:trait|impl)\b| [\w:]+(?:<.*>)? for )|\bauto(?= trait\b)|\bsuper(?= let\b)|\b(?:box|become)(?= \w)/g,
      blank,
    ],
    [/^[ \t]*(?:pub\S* )?macro \w+\s*(?:\([^{}]*\))?/gm, (match) => `m!${blank(match).slice(2)}`],
  ],
};
