// Runs on the syntax thread.
import type { Node } from '@babel/types';
import { findMutants } from '../../gaps';
import { Refusal } from '../../refusal';
import { callableAt, outline, parseSource, spanOf, type Callable, type ParsedSource } from '../../syntax';
import { applyEdits, contains, digest, type Span } from '../../text';
import { carryOffsets } from './carry';

/** Where the functions and mutants of one text are. It says nothing about verdicts. */
export interface Layout {
  parses: boolean;
  functions: (Callable & { digest: string })[];
  /** By id. */
  mutants: Map<string, { symbol: string; span: Span }>;
  /** The code outside every function: imports, constants, fields. */
  moduleCode: Set<string>;
}

interface LayoutRequest {
  file: string;
  text: string;
  /** An earlier text that parsed, to carry the layout over from if this one does not. */
  earlier?: string;
  /** Finding mutants is most of the work, and is not needed in a file without results. */
  withMutants: boolean;
}

export function layOut({ file, text, earlier = '', withMutants }: LayoutRequest): Layout {
  try {
    return layoutOf(parseSource(file, text), withMutants);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return carryOver(layoutOf(parseSource(file, earlier), withMutants), earlier, text);
  }
}

function layoutOf(source: ParsedSource, withMutants: boolean): Layout {
  const functions = outline(source);
  const mutants = withMutants ? findMutants(source) : [];
  return {
    parses: true,
    functions: functions.map((callable) => ({ ...callable, digest: digestOf(source.text, callable.span) })),
    mutants: new Map(mutants.map(({ id, symbol, span }) => [id, { symbol, span }])),
    moduleCode: moduleCodeOf(source, functions),
  };
}

function carryOver(layout: Layout, before: string, after: string): Layout {
  const carry = carryOffsets(before, after);
  const functions = layout.functions.flatMap(({ name, span }) => {
    const start = carry(span.start);
    if (start === undefined) return [];
    const moved = { start, end: (carry(span.end - 1) ?? start) + 1 };
    return { name, span: moved, digest: digestOf(after, moved) };
  });
  const mutants: Layout['mutants'] = new Map();
  for (const [id, { symbol, span }] of layout.mutants) {
    const start = carry(span.start);
    if (start === undefined || !after.startsWith(before.slice(span.start, span.end), start)) continue;
    mutants.set(id, { symbol, span: { start, end: start + span.end - span.start } });
  }
  return { parses: false, functions, mutants, moduleCode: layout.moduleCode };
}

/** Editors normalize line ends when they open a file, which must not count as an edit. */
function digestOf(text: string, { start, end }: Span): string {
  return digest(text.slice(start, end).replaceAll('\r\n', '\n'));
}

/** One entry for each declaration, so that adding one changes no other entry, and one for all other statements. */
function moduleCodeOf(source: ParsedSource, functions: readonly Callable[]): Set<string> {
  const comments = source.comments.map(spanOf).filter((span) => !callableAt(functions, span));
  const cuts = [...functions.map(({ span }) => span), ...comments].map((span) => ({ ...span, text: '' }));
  const codeOf = (statement: Node): string => {
    const span = spanOf(statement);
    const within = cuts.filter((cut) => contains(span, cut));
    // Separators come and go with the functions between them.
    return applyEdits(source.text, within, span).replace(/[\s,;]/g, '');
  };
  const statements = source.program.body.filter((statement) => !declaresType(statement));
  const declarations = statements.filter(({ type }) => type.endsWith('Declaration'));
  const others = statements.filter(({ type }) => !type.endsWith('Declaration'));
  return new Set([...declarations.map(codeOf).filter(Boolean), others.map(codeOf).join('')]);
}

function declaresType(statement: Node): boolean {
  const declared = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
  return declared?.type === 'TSInterfaceDeclaration' || declared?.type === 'TSTypeAliasDeclaration';
}
