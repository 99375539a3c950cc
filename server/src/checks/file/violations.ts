import { getOrAdd } from '../../get-or-add';
import type { TypeFacts } from '../../syntax';
import { shorten, type Range, type Span } from '../../text';
import type { Finding } from '../model';
import type { Code } from './code';
import { hashOf, sketchOf, unformatted, type Sketch } from './similarity';
import type { Report, ReportMessage, TextRule } from './text-rule';

const MOST_DATA_CHARACTERS = 600;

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
export function findViolations(file: Code, rules: readonly TextRule[], types?: TypeFacts): FileViolations {
  const { text, lines, syntax } = file;
  const reports = rules
    .flatMap((rule) => {
      const given = { limit: rule.limit, types };
      const own = rule.checkCode?.(file, given) ?? (syntax && rule.check?.(syntax, given)) ?? [];
      return own.map((report) => ({ rule, report }));
    })
    .toSorted((a, b) => a.report.span.start - b.report.span.start);
  const sketches = new Map<string, Sketch>();
  const hashes = new Map<string | number, number>();
  const hashOfSpan = ({ start, end }: Span): number =>
    getOrAdd(hashes, `${start} ${end}`, () => hashOf(unformatted(file.uncommented().slice(start, end))));
  const hashOfLine = (line: number): number =>
    getOrAdd(hashes, line, () => hashOf(unformatted(lines.textOf(line))));
  const violations = reports.map(({ rule, report }): Violation => {
    const { messageId, measure, weight, span, code = flaggedText(file, span), looseKey, fix } = report;
    const { symbol, holder, context, cast } = file.surroundingsOf(span, measure !== undefined);
    if (holder && symbol && !sketches.has(symbol))
      sketches.set(symbol, sketchOf(text.slice(holder.start, holder.end)));
    const range = rangeOf(file, report);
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
      context: context && hashOfSpan(context),
      cast: cast && JSON.stringify(lines.rangeOf(cast)),
      fix: fix && { title: fix.title, range: lines.rangeOf(fix), text: fix.text },
    };
  });
  return { violations, sketches: [...sketches] };
}

/** The flagged code without comments, unless the finding is itself in a comment. */
function flaggedText(file: Code, { start, end }: Span): string {
  return file.uncommented().slice(start, end).trim() || file.text.slice(start, end);
}

function rangeOf({ lines }: Code, { span, focus = span }: Report): Range {
  const range = lines.rangeOf(span);
  return range.start.line === range.end.line ? range : lines.rangeOf(focus);
}

function cut(data: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(data).map(([name, text]) => [
      name,
      text.length > MOST_DATA_CHARACTERS ? shorten(text, MOST_DATA_CHARACTERS) : text,
    ]),
  );
}
