// The compilers of Vue and Svelte recognise some calls by their syntax and their place, so no switch may go around them.
import type { Node } from '@babel/types';
import { mayUseRunes } from '../../../files';
import { isInInstance, namesDeclaredBy, unwrap, walk, type ParsedSource, type Path } from '../../../syntax';
import { oncePerSource } from '../once-per-source';

interface Macros {
  /** Read at compile time, with all that is in them. */
  whole: Set<Node>;
  /** These must stay as they are, but what is in them is ordinary code. */
  fixed: Set<Node>;
  /** The constants that Vue moves out of `<script setup>` together with the macros that use them. */
  hoisted: Node[];
}

/** Those of Vue, and those of vue-router and Nuxt. */
const VUE_MACRO =
  /^(?:withDefaults|define(?:Props|Emits|Model|Options|Slots|Expose|Page|PageMeta|RouteRules|I18nRoute))$/;
const RUNE = /^\$(?:state|derived|props|bindable|effect|inspect|host)$/;
/** The runes that give a value as any function does. */
const PLAIN_RUNE = /^\$(?:state\.(?:snapshot|eager)|effect\.(?:tracking|pending|root))$/;

export const macrosIn = oncePerSource((source): Macros => {
  const macros: Macros = { whole: new Set(), fixed: new Set(), hoisted: [] };
  if (source.component?.framework === 'vue') addVueMacros(source, macros);
  else if (mayUseRunes(source.file)) addRunes(source, macros);
  return macros;
});

function addVueMacros(source: ParsedSource, { whole, fixed, hoisted }: Macros): void {
  let destructuresProps = false;
  const watched: Node[] = [];
  walk(source.program, ({ node, parent }) => {
    // `const { size = 'm' } = defineProps()`: the defaults are compiled into the props' options.
    const call = node.type === 'VariableDeclarator' && node.init ? unwrap(node.init) : node;
    const name = calledName(call);
    if (VUE_MACRO.test(name) && isInInstance(source, node)) {
      whole.add(node);
      destructuresProps ||= node.type === 'VariableDeclarator' && node.id.type === 'ObjectPattern';
      return false;
    }
    if (parent?.node.type === 'ExportDefaultDeclaration' && name === 'defineComponent') fixed.add(node);
    if (node.type === 'CallExpression' && /^(?:watch|toRef)$/.test(name))
      watched.push(...node.arguments.slice(0, 1));
    return true;
  });
  // `watch(list.slice(), …)` would become `watch(list, …)`, which does not compile if `list` is a prop.
  for (const node of destructuresProps ? watched : []) fixed.add(unwrap(node));

  const used = new Set([...whole].flatMap(identifiersIn));
  for (const statement of source.program.body) {
    const isUsed = namesDeclaredBy(source, statement).some(([, name]) => used.has(name));
    if (!isUsed || !isInInstance(source, statement) || !isStatic(statement)) continue;
    whole.add(statement);
    hoisted.push(statement);
  }
}

/** As Vue decides it: made of literals and operators alone. */
function isStatic(wrapped: Node | null | undefined): boolean {
  const node = wrapped && unwrap(wrapped);
  switch (node?.type) {
    case 'VariableDeclaration':
      return (
        node.kind === 'const' &&
        node.declarations.every(({ id, init }) => id.type === 'Identifier' && isStatic(init))
      );
    case 'TSEnumDeclaration':
      return node.members.every(({ initializer }) => !initializer || isStatic(initializer));
    case 'UnaryExpression':
      return isStatic(node.argument);
    case 'BinaryExpression':
    case 'LogicalExpression':
      return isStatic(node.left) && isStatic(node.right);
    case 'ConditionalExpression':
      return [node.test, node.consequent, node.alternate].every(isStatic);
    case 'SequenceExpression':
    case 'TemplateLiteral':
      return node.expressions.every(isStatic);
    default:
      return /^(?:String|Numeric|Boolean|Null|BigInt)Literal$/.test(node?.type ?? '');
  }
}

/** Not the names of properties. */
function identifiersIn(root: Node): string[] {
  const names: string[] = [];
  walk(root, ({ node, key, parent }) => {
    const isComputed = parent !== undefined && 'computed' in parent.node && parent.node.computed;
    if (node.type === 'Identifier' && (isComputed || (key !== 'key' && key !== 'property')))
      names.push(node.name);
  });
  return names;
}

function addRunes(source: ParsedSource, { whole, fixed }: Macros): void {
  walk(source.program, (path) => {
    const { node } = path;
    const rune = runeOf(node);
    // It only logs, and only in development.
    if (rune?.startsWith('$inspect')) whole.add(node);
    else if (rune && !PLAIN_RUNE.test(rune)) fixed.add(node);
    // `$: total = …` also declares `total`.
    const body =
      isReactiveStatement(source, path) && node.type === 'LabeledStatement' ? node.body : undefined;
    const value = body?.type === 'ExpressionStatement' ? unwrap(body.expression) : undefined;
    if (value?.type === 'AssignmentExpression') fixed.add(value);
  });
}

/** `$state` for `$state(0)`, and `$derived.by` for `$derived.by(f)`. */
export function runeOf(wrapped: Node): string | undefined {
  const name = calledName(unwrap(wrapped));
  return RUNE.test(name.replace(/\..*/, '')) ? name : undefined;
}

/** Svelte's `$: …`. */
export function isReactiveStatement(source: ParsedSource, { node, parent }: Path): boolean {
  const isLabeled = node.type === 'LabeledStatement' && node.label.name === '$';
  return isLabeled && source.component?.framework === 'svelte' && parent?.node.type === 'Program';
}

/** `a.b` for `a.b()`, and for `a().b()`. Empty for anything but such a call. */
function calledName(node: Node): string {
  if (node.type !== 'CallExpression') return '';
  const { callee } = node;
  if (callee.type === 'Identifier') return callee.name;
  if (callee.type !== 'MemberExpression' || callee.computed || callee.property.type !== 'Identifier')
    return '';
  const { object } = callee;
  const inner =
    object.type === 'CallExpression' && object.callee.type === 'Identifier' ? object.callee : object;
  const isKnown = inner.type === 'Identifier' && (inner === object || inner.name === '$inspect');
  return isKnown ? `${inner.name}.${callee.property.name}` : '';
}
