// What several languages have in common.
import type { SyntaxProblem } from '../../syntax';
import type { Lines } from '../../text';
import type { FileSummary } from '../file/analysis';

/** Copied packages, the inputs of tests, which may be wrong on purpose, and templates of projects. */
export const FOREIGN_FOLDER =
  /(?:^|\/)(?:_?vendor(?:ed)?|third[-_]?party|test[-_]?data|fixtures|\{\{[^/]*)\//;

const GENERATED = [
  /@generated\b|\bgenerated\b.*\bDO NOT EDIT\b/i,
  /^\W*(?:this (?:file|code) (?:is|was) )?(?:auto-?|automatically |code )generated (?:by|from|with)\b/im,
  /^[#/* ]*(?:This (?:file|code) (?:is|was) generated|[#/*] Generated) (?:by|from|with)\b/m,
];

/** Whether the comments before a text's first code say that a program wrote it. */
export function isGenerated(text: string, lineComment: string): boolean {
  const header = new RegExp(String.raw`^(?:\s|${lineComment}.*|/\*[^]*?\*/|"""[^]*?""")*`);
  const [comments = ''] = header.exec(text.slice(0, 8000)) ?? [];
  return GENERATED.some((mark) => mark.test(comments));
}

export function partlyRead(
  lines: Lines,
  { offset }: SyntaxProblem,
): Pick<FileSummary, 'problem' | 'isPartlyRead'> {
  const { line, column } = lines.positionAt(offset);
  return {
    problem: `The code at ${line}:${column} is wrong, or has syntax that TS Oracle does not know. The rest was checked.`,
    isPartlyRead: true,
  };
}
