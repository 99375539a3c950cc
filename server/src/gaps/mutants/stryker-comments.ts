import { spanOf, type ParsedSource } from '../../syntax';
import type { Mutant } from '../model';

const DIRECTIVE = /^\s?Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)(?::(.*))?/;

/** For each of Stryker's mutators, the operators that change the same kind of code. */
const OPERATORS: Record<string, string[] | undefined> = {
  arithmeticoperator: ['arithmetic'],
  arraydeclaration: ['array'],
  arrowfunction: ['body'],
  assignmentoperator: ['assignment'],
  blockstatement: ['body'],
  booleanliteral: ['boolean', 'unary'],
  callexpression: ['skipped-call'],
  conditionalexpression: ['condition', 'loop'],
  equalityoperator: ['comparison', 'equality'],
  logicaloperator: ['logical'],
  methodexpression: ['method', 'dropped-method'],
  objectliteral: ['field'],
  optionalchaining: ['optional-chain'],
  regex: ['regex'],
  stringliteral: ['string'],
  unaryoperator: ['unary'],
  updateoperator: ['update'],
};

/** Finds the reason of the `// Stryker disable` comment that covers a mutant. The last matching comment wins. */
export function strykerIgnores(source: ParsedSource): (mutant: Mutant) => string | undefined {
  const rules = source.comments.flatMap((comment) => {
    const [, verb, nextLine, names = '', reason = ''] = DIRECTIVE.exec(comment.value) ?? [];
    if (!verb) return [];
    const from = spanOf(comment).end;
    const mutators = names.split(',').map((name) => name.trim().toLowerCase());
    return {
      from,
      line: nextLine && source.lines.positionAt(nextCode(source, from)).line,
      operators: mutators.includes('all') ? undefined : mutators.flatMap((name) => OPERATORS[name] ?? []),
      reason: verb === 'disable' ? reason.trim() || 'Disabled by a Stryker comment.' : undefined,
    };
  });
  return ({ span, location, operator }) =>
    rules.findLast(
      ({ from, line, operators }) =>
        from <= span.start &&
        (!line || line === location.start.line) &&
        (operators?.includes(operator) ?? true),
    )?.reason;
}

function nextCode({ text, comments }: Pick<ParsedSource, 'text' | 'comments'>, from: number): number {
  const start = from + text.slice(from).search(/\S|$/);
  const comment = comments.find((other) => spanOf(other).start === start);
  return comment ? nextCode({ text, comments }, spanOf(comment).end) : start;
}
