import type { Node } from '@babel/types';
import {
  isFunction,
  nameNodeOf,
  qualifiedName,
  spanOf,
  textOf,
  type Path,
  type TypeFacts,
} from '../../syntax';
import { shorten, type Range, type Span } from '../../text';
import type { Finding } from '../model';
import { getOrAdd } from '../../get-or-add';
import type { IndexedSource } from './indexed-source';
import { hashOf, unformatted, sketchOf, type Sketch } from './similarity';
import { functionAround, nearest } from './ancestors';
import { castAround } from './cast-around';
import type { Report, ReportMessage, TextRule } from './text-rule';

const MOST_DATA_CHARACTERS = 600;
const MEMBER =
  /^(?:Class(?:Private|Accessor)?(?:Method|Property)|ObjectMethod|TS\w+Signature|TSDeclareMethod)$/;

const namedAround = nearest(({ node }) => nameNodeOf(node));
const statementAround = nearest(
  ({ node }) => /(?:Statement|Declaration)$/.test(node.type) || MEMBER.test(node.type),
);

/** A rule's report, with the hashes that identify it in another version of the file. It is cached without a path. */
export interface Violation extends ReportMessage {
  rule: string;
  range: Range;
  /** The top-level function, member or declaration that holds it. Empty if there is none. */
  symbol: string;
  /** Four hashes: the flagged code, the report's `looseKey`, the first line, and the enclosing statement. */
  code: number;
  looseKey?: number;
  line?: number;
  context?: number;
  weight?: number;
  /** Where the chain of casts is that it is about, if it is about one. */
  cast?: string;
  fix?: Finding['fix'];
}

export interface FileViolations {
  violations: Violation[];
  /** The sketch of each symbol that has a violation. */
  sketches: [symbol: string, Sketch][];
}

/** Runs the rules that read one file's text. The violations are in source order. */
export function findViolations(
  file: IndexedSource,
  rules: readonly TextRule[],
  types?: TypeFacts,
): FileViolations {
  const { source } = file;
  const reports = rules
    .flatMap((rule) =>
      (rule.check?.(file, { limit: rule.limit, types }) ?? []).map((report) => ({ rule, report })),
    )
    .toSorted((a, b) => a.report.span.start - b.report.span.start);
  const sketches = new Map<string, Sketch>();
  const hashes = new Map<Node | number, number>();
  const hashOfNode = (node: Node): number =>
    getOrAdd(hashes, node, () => hashOf(unformatted(textOf(file.uncommented, node))));
  const hashOfLine = (line: number): number =>
    getOrAdd(hashes, line, () => hashOf(unformatted(source.lines.textOf(line))));
  const violations = reports.map(({ rule, report }): Violation => {
    const { messageId, measure, weight, span, code = flaggedText(file, span), looseKey, fix } = report;
    const around = file.around(span);
    const holder = outermostFunction(around) ?? around;
    const named = namedAround(holder);
    const symbol = named ? qualifiedName(source, named) : '';
    if (holder && symbol && !sketches.has(symbol))
      sketches.set(symbol, sketchOf(textOf(source, holder.node)));
    const context = contextOf(file, report, around);
    const range = rangeOf(file, report);
    const cast = castAround(around);
    return {
      rule: rule.id,
      messageId,
      data: report.data && cut(report.data),
      measure,
      weight,
      range,
      symbol,
      code: hashOf(unformatted(code)),
      looseKey: looseKey === undefined ? undefined : hashOf(unformatted(looseKey)),
      line: hashOfLine(range.start.line),
      context: context && hashOfNode(context),
      cast: cast && JSON.stringify(source.lines.rangeOf(cast)),
      fix: fix && { title: fix.title, range: source.lines.rangeOf(fix), text: fix.text },
    };
  });
  return { violations, sketches: [...sketches] };
}

/** The flagged code without comments, unless the finding is itself in a comment. */
function flaggedText({ source, uncommented }: IndexedSource, { start, end }: Span): string {
  return uncommented.text.slice(start, end).trim() || source.text.slice(start, end);
}

function outermostFunction(from: Path | undefined): Path | undefined {
  const own = functionAround(from);
  return own && (outermostFunction(own.parent) ?? own);
}

function rangeOf({ source: { lines } }: IndexedSource, { span, focus = span }: Report): Range {
  const range = lines.rangeOf(span);
  return range.start.line === range.end.line ? range : lines.rangeOf(focus);
}

/** The code that a finding moves with: a measured function's body, and otherwise its statement or member. */
function contextOf(
  file: IndexedSource,
  { span, measure }: Report,
  innermost: Path | undefined,
): Node | undefined {
  if (measure !== undefined) {
    const isWhole = innermost && spanOf(innermost.node).start === span.start;
    return isWhole && isFunction(innermost.node) ? innermost.node.body : undefined;
  }
  // Only a finding in a comment starts where no node does.
  const isComment = !innermost || spanOf(innermost.node).start !== span.start;
  const next = isComment ? file.after(span) : undefined;
  return statementAround(next ?? innermost)?.node;
}

function cut(data: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(data).map(([name, text]) => [
      name,
      text.length > MOST_DATA_CHARACTERS ? shorten(text, MOST_DATA_CHARACTERS) : text,
    ]),
  );
}
