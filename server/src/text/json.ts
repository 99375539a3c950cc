import * as json from 'jsonc-parser';
import { Lines } from './lines';
import { Refusal } from '../refusal';

/** The parser recurses at each level. */
const MOST_DEPTH = 100;

/** An error at a known position of a JSON file. */
export class JsonRefusal extends Refusal {
  constructor(
    name: string,
    readonly at: { line: number; column: number; text: string },
    fix: string,
  ) {
    super(`${name}:${at.line}:${at.column}: ${at.text}`, fix);
  }
}

interface ParsedJson {
  /** Absent when there is nothing but white space and comments. */
  tree?: json.Node;
  refuse: (offset: number, cause: string, fix: string) => Refusal;
}

/** JSON as people write it, with comments and trailing commas. An error or a repeated key is refused with its place. */
export function parseJson(name: string, text: string): ParsedJson {
  const refuse = (offset: number, cause: string, fix: string): Refusal => {
    const { line, column } = new Lines(text).positionAt(offset);
    return new JsonRefusal(name, { line, column, text: `${cause}.` }, fix);
  };
  const tooDeep = offsetPastDepth(text);
  if (tooDeep !== undefined)
    throw refuse(tooDeep, `this is nested more than ${MOST_DEPTH} levels deep`, 'Flatten it.');
  const errors: json.ParseError[] = [];
  const tree = json.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const problem = json.printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw refuse(errors[0].offset, problem.toLowerCase(), 'Correct the JSON there, and save it as UTF-8.');
  }
  const repeated = tree && repeatedKey(tree);
  if (repeated) throw refuse(repeated.offset, `"${repeated.value}" is set twice`, 'Keep one of the two.');
  return { tree, refuse };
}

function offsetPastDepth(text: string): number | undefined {
  const scanner = json.createScanner(text, true);
  const closers: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text.charAt(scanner.getTokenOffset());
    if (first === closers.at(-1)) closers.pop();
    else if (first === '[' || first === '{') closers.push(first === '[' ? ']' : '}');
    if (closers.length > MOST_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}

function repeatedKey(node: json.Node): json.Node | undefined {
  const children = node.children ?? [];
  const keys = node.type === 'object' ? children.map((property) => property.children?.[0]) : [];
  const seen = new Set<unknown>();
  const repeated = keys.find((key) => seen.size === seen.add(key?.value).size);
  return repeated ?? children.map(repeatedKey).find(Boolean);
}
