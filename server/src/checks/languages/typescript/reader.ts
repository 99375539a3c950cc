import {
  FUNCTIONS,
  ignoreComments,
  isFunction,
  nameNodeOf,
  ParseRefusal,
  qualifiedName,
  spanOf,
  textOf,
  walk,
  withoutMarkup,
  type ParsedSource,
} from '../../../syntax';
import type { Lines } from '../../../text';
import { outlineOf, type FileDetails, type Parsed, type StoredImport } from '../../file/analysis';
import { classesIn } from '../../file/decorator-metadata';
import { exportsOf, onlyReExports } from '../../file/exports';
import { ignoresOf } from '../../file/ignores';
import { guessImports, importsIn, type Import } from '../../file/imports';
import { indexSource, withoutSyntax } from '../../file/index-source';
import { TOO_DEEP } from '../../file/nesting';
import { hashOf, unformatted } from '../../file/similarity';
import type { Reader } from '../language';
import { codeOf } from './code';
import { scan, type Scan } from './scan';

export const reader: Reader = {
  scan(file, text) {
    const { tokens, specifiers, isSure } = scan(file, text);
    return isSure ? outlineOf(text, specifiers, tokens.hashes()) : undefined;
  },

  parse(file, text) {
    const indexed = indexSource(file, text);
    if (indexed instanceof ParseRefusal)
      return indexed.isTooDeep ? { problem: TOO_DEEP } : unparsed(file, text, indexed, scan(file, text));
    const { source } = indexed;
    const { tokens } = scan(file, text);
    const classes = classesIn(indexed);
    return {
      code: codeOf(indexed),
      tokens: tokens.placed(indexed.ofTypes(FUNCTIONS).map(({ node }) => spanOf(node.body))),
      summary: {
        imports: importsIn(indexed).map((one) => store(source.lines, one)),
        onlyReExports: onlyReExports(source) || undefined,
        classes: classes.length > 0 ? classes : undefined,
        ignores: ignoresOf(source.lines, ignoreComments(source)),
      },
      symbols: symbolsIn(source),
      exports: exportsOf(indexed.uncommented).map(({ name, signature, span }) => [
        name,
        hashOf(signature),
        source.lines.rangeOf(span),
      ]),
    };
  },
};

function unparsed(
  file: string,
  text: string,
  { problem }: ParseRefusal,
  { tokens, specifiers }: Scan,
): Parsed {
  const empty = withoutSyntax(file, text, [problem]);
  const { lines, component } = empty.source;
  const { line, column } = lines.positionAt(problem.offset);
  const imports = guessImports(withoutMarkup(text, component)).map((one) => store(lines, one));
  return {
    code: codeOf(empty),
    specifiers: [...specifiers, ...imports.map(({ specifier }) => specifier)],
    tokens: tokens.placed([]),
    summary: {
      problem: `It does not parse at ${line}:${column}: ${problem.reason}. Correct it, or exclude it.`,
      imports,
    },
    symbols: [],
  };
}

function store(lines: Lines, { span, ...rest }: Import): StoredImport {
  return { ...rest, range: lines.rangeOf(span) };
}

function symbolsIn(source: ParsedSource): FileDetails['symbols'] {
  const symbols = new Map<string, number>();
  walk(source.program, (path) => {
    const isCode = isFunction(path.node);
    if (!isCode && (path.node.type === 'ObjectProperty' || !nameNodeOf(path.node))) return true;
    const name = qualifiedName(source, path);
    symbols.set(
      name,
      (symbols.get(name) ?? 0) + (isCode ? unformatted(textOf(source, path.node)).length : 0),
    );
    return !isCode;
  });
  return [...symbols];
}
