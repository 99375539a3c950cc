import { componentIn, ParseRefusal, parseSource, withoutMarkup, type SyntaxProblem } from '../../syntax';
import { Lines } from '../../text';
import { IndexedSource } from './indexed-source';
import { isNestedTooDeep, MOST_NESTING } from './nesting';

/** Kept because one text is parsed up to three times in a row: for findings, for facts, and with types. */
let latest: IndexedSource | undefined;

export function indexSource(file: string, text: string): IndexedSource | ParseRefusal {
  if (latest?.source.file === file && latest.source.text === text) return latest;
  latest = undefined;
  const tooDeep = (): ParseRefusal =>
    new ParseRefusal(file, { offset: 0, reason: `it is nested more than ${MOST_NESTING} levels deep` }, true);
  if (isNestedTooDeep(withoutMarkup(text, componentIn(file, text)))) return tooDeep();
  try {
    return (latest = new IndexedSource(parseSource(file, text, { lenient: true })));
  } catch (error) {
    if (!(error instanceof ParseRefusal)) throw error;
    return error.isTooDeep ? tooDeep() : error;
  }
}

/** For a text that is not parsed: the rules get the text, the errors and an empty program. */
export function withoutSyntax(file: string, text: string, errors: SyntaxProblem[]): IndexedSource {
  const component = componentIn(file, text);
  return new IndexedSource({ ...parseSource(file, ''), text, lines: new Lines(text), component, errors });
}
