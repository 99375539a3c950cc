// Runs on the syntax thread.
import { spanOf, walk, type ParsedSource } from '../../syntax';
import { contains, type Range, type Span } from '../../text';
import { parsed } from '../query/declarations';

interface TestPlacesRequest {
  file: string;
  text: string;
  /** For each test, the names of its suites and then its own. */
  titles: string[][];
}

interface TitledCall {
  title: string;
  call: Span;
  name: Range;
}

/** Where each test's title is written. For a computed title, that of the nearest suite, if any. */
export function placeTests({ file, text, titles }: TestPlacesRequest): (Range | undefined)[] {
  const source = parsed({ file, text });
  const calls = source ? titledCalls(source) : [];
  return titles.map((path) => {
    let found: TitledCall | undefined;
    for (const title of path) {
      const suite = found;
      const isInSuite = (other: TitledCall): boolean =>
        !suite || (other !== suite && contains(suite.call, other.call));
      found = calls.find((other) => other.title === title && isInSuite(other)) ?? suite;
    }
    return found?.name;
  });
}

function titledCalls({ program, lines }: ParsedSource): TitledCall[] {
  const calls: TitledCall[] = [];
  walk(program, ({ node }) => {
    if (node.type !== 'CallExpression' || node.arguments.length < 2) return;
    const [first] = node.arguments;
    if (first?.type !== 'StringLiteral') return;
    calls.push({ title: first.value, call: spanOf(node), name: lines.rangeOf(spanOf(first)) });
  });
  return calls;
}
