// Runs on the syntax thread.
import { outline, parseSource, spanOf } from '../../syntax';

export interface SourceText {
  file: string;
  text: string;
}

/** What each `// @owns` comment of a test file names, as it is written. */
export function ownsComments({ file, text }: SourceText): { target: string; line: number }[] {
  const { comments, lines } = parseSource(file, text);
  return comments.flatMap((comment) =>
    comment.value.split(/\r\n?|\n/).flatMap((content, offset) => {
      const named = /^[\s*/]*@owns(?![\w-])(.*)/.exec(content)?.[1];
      const line = lines.positionAt(spanOf(comment).start).line + offset;
      return (
        named
          ?.replace(/,\s*$/, '')
          .split(',')
          .map((target) => ({ target: target.trim(), line })) ?? []
      );
    }),
  );
}

export function symbolsIn({ file, text }: SourceText): string[] {
  return outline(parseSource(file, text)).map(({ name }) => name);
}
