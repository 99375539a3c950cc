import type { IgnoreComment } from '../../syntax';
import type { Lines } from '../../text';
import type { FileSummary } from './analysis';

/** An ignore comment also covers the comments between it and its statement, as those can be findings too. */
export function ignoresOf(lines: Lines, comments: readonly IgnoreComment[]): FileSummary['ignores'] {
  const ignores = comments.flatMap(({ line, names, reason, covers }) => {
    if (!reason || !covers) return [];
    const standsAlone = /^\s*(?:\/\/|# ?ts-oracle)/.test(lines.textOf(line));
    const from = lines.offsetAt({ line: standsAlone ? line : line + 1, column: 1 });
    return { names, range: lines.rangeOf({ start: Math.min(from, covers.start), end: covers.end }) };
  });
  return ignores.length > 0 ? ignores : undefined;
}
