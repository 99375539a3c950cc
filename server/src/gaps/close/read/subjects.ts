// Groups the mutants of a file by the code that a test must run to reach them.
import type { Node } from '@babel/types';
import { groupBy } from '../../../group-by';
import { outline, spanOf, walk } from '../../../syntax';
import { contains, type Span } from '../../../text';
import type { Dictionary, Visibility } from '../../probe/core/search/protocol';
import { partsOf } from '../../symbols';
import { callablesOf, isClass, isHidden, type Callable } from './callables';
import { nameOf } from './imports';
import { Modules, type Module } from './modules';
import { declaredIn, isType, keyName } from './names';
import { shapeOfName } from './shapes';

/** A function, or a declaration outside all functions. */
export interface Subject {
  file: string;
  name: string;
  mutantIds: string[];
  /** The functions that run its code or use its value. */
  symbols: string[];
  /** What a test can call to get there, the nearest first. */
  entries: Callable[];
  /** All that its module offers. */
  callables: Callable[];
  dictionary: Dictionary;
  visibility: Visibility;
}

export interface SubjectsRequest {
  root: string;
  file: string;
  text: string;
  /** `example` is a text that tells a regular expression from its mutant. */
  mutants: { id: string; span: Span; example?: string }[];
}

interface Unit {
  name: string;
  span: Span;
  isFunction: boolean;
  mentions: Set<string>;
  strings: string[];
  numbers: number[];
}

const MAX_ENTRIES = 3;
const MAX_WORDS = 40;
const MAX_WORD = 24;
const MAX_OBJECTS = 24;
/** Code that handles text often has a case for these. */
const COMMON_STRINGS = [' ', '-', '/', '.', 'A', 'é', '%', '😀'];

export function readSubjects({ root, file, text, mutants }: SubjectsRequest): Subject[] {
  const modules = new Modules(root);
  const module = modules.read(file, text);
  if (!module) return [];
  const units = unitsOf(module);
  const unitAt = (span: Span): Unit | undefined => units.find((unit) => contains(unit.span, span));
  for (const { span, example } of mutants) if (example !== undefined) unitAt(span)?.strings.push(example);
  const callables = callablesOf(modules, module);
  const [objects, visibility] = [objectsKnownTo(modules, module), visibilityIn(module)];
  const uses = (user: Unit, used: Unit): boolean => {
    const own = partsOf(used.name).findLast((part) => part !== 'constructor') ?? '';
    return user.mentions.has(own) || (!used.isFunction && contains(used.span, user.span));
  };

  return Array.from(
    groupBy(mutants, ({ span }) => [unitAt(span)].filter((unit) => unit !== undefined)),
    ([unit, own]): Subject => {
      const direct = closure([unit], (one) =>
        one.isFunction ? [] : units.filter((other) => uses(other, one)),
      );
      const callers = closure(direct, (one) => units.filter((other) => uses(other, one)));
      const entries = callers.flatMap((caller) =>
        callables.filter(({ start }) => unitAt({ start, end: start }) === caller),
      );
      const isExported =
        unit.isFunction &&
        entries[0] &&
        contains(unit.span, { start: entries[0].start, end: entries[0].start });
      const near = closure(direct, (one) => units.filter((other) => uses(one, other)));
      const words = <Word>(of: (one: Unit) => Word[]): Word[] =>
        [...new Set([...near, ...callers.slice(0, MAX_ENTRIES)].flatMap(of))].slice(0, MAX_WORDS);
      return {
        file,
        name: unit.name,
        mutantIds: own.map(({ id }) => id),
        symbols: direct.filter(({ isFunction }) => isFunction).map(({ name }) => name),
        entries: entries.slice(0, isExported ? 1 : MAX_ENTRIES),
        callables,
        dictionary: {
          strings: [...new Set([...words(({ strings }) => strings), ...COMMON_STRINGS])],
          numbers: words(({ numbers }) => numbers),
          examples: [],
          objects,
        },
        visibility,
      };
    },
  );
}

/** The nearest first. */
function closure(first: Unit[], next: (unit: Unit) => Unit[]): Unit[] {
  const found = new Set(first);
  for (const unit of found) for (const other of next(unit)) found.add(other);
  return [...found];
}

/** The functions come first, so that a method is found before its class. */
function unitsOf(module: Module): Unit[] {
  const functions = outline(module).map((own) => ({ ...own, isFunction: true }));
  const others = module.program.body.flatMap((statement) => {
    const [name] = declaredIn(
      statement.type === 'ExportDefaultDeclaration' ? statement.declaration : statement,
    );
    const span = spanOf(statement);
    const isCovered = functions.some((own) => contains(own.span, span));
    return name === undefined || isCovered ? [] : { name, span, isFunction: false };
  });
  const units = [...functions, ...others].map((own): Unit => ({
    ...own,
    mentions: new Set(),
    strings: [],
    numbers: [],
  }));
  walk(module.program, (path) => {
    const { node } = path;
    if (isType(path) || node.type === 'ThrowStatement') return false;
    if (!/^(?:Identifier|TemplateElement|(?:String|Numeric|RegExp)Literal)$/.test(node.type)) return true;
    const unit = units.find(({ span }) => contains(span, spanOf(node)));
    if (node.type === 'Identifier')
      unit?.mentions.add(path.parent?.node.type === 'PrivateName' ? `#${node.name}` : node.name);
    else if (node.type === 'NumericLiteral') unit?.numbers.push(node.value);
    else if (!isTypeName(path.parent?.node))
      unit?.strings.push(...wordsOf(node).filter((word) => word && word.length <= MAX_WORD));
    return true;
  });
  return units;
}

/** `typeof a === 'string'` */
function isTypeName(parent: Node | undefined): boolean {
  return (
    parent?.type === 'BinaryExpression' &&
    parent.left.type === 'UnaryExpression' &&
    parent.left.operator === 'typeof'
  );
}

function wordsOf(node: Node): string[] {
  if (node.type === 'StringLiteral') return [node.value];
  if (node.type === 'TemplateElement') return [node.value.cooked ?? ''];
  if (node.type !== 'RegExpLiteral') return [];
  // Its words, and each character that it escapes or has as it is.
  const parts = node.pattern.replace(/\(\?(?:<\w+>|[:=!]|<[=!])|\{[\d,]+\}|\\(?:u\w{4}|\w)/g, ' ');
  return Array.from(
    parts.matchAll(/\\(\W)|%?\w{2,}|[^\w\s\\^$.*+?()[\]|]/g),
    ([whole, escaped]) => escaped ?? whole,
  );
}

function objectsKnownTo(modules: Modules, module: Module): Dictionary['objects'] {
  const names = new Set<string>();
  walk(module.program, ({ node }) => {
    if (node.type === 'TSTypeReference') names.add(nameOf(node.typeName));
  });
  return [...names]
    .map((name) => shapeOfName(name, [], { modules, module, parameters: new Map(), depth: 0 }))
    .flatMap((shape) => (shape.kind === 'union' ? shape.options : shape))
    .filter((shape) => shape.kind === 'object' && shape.fields.length > 0 && !shape.rest)
    .slice(0, MAX_OBJECTS);
}

function visibilityIn({ program }: Module): Visibility {
  const visibility: Visibility = { classes: [], hidden: [] };
  walk(program, ({ node }) => {
    if (isClass(node) && node.id) visibility.classes.push(node.id.name);
    if ('accessibility' in node && isHidden(node))
      visibility.hidden.push(
        ...(node.type === 'TSParameterProperty' ? declaredIn(node.parameter) : [keyName(node) ?? '']),
      );
  });
  return visibility;
}
