import type { Comment, Node } from '@babel/types';
import { qualifiedName, spanOf, type Path } from '../../syntax';
import type { Span } from '../../text';
import { reasonIn } from './escape-hatches';
import type { IndexedSource } from './indexed-source';
import type { Marker, MarkerTag } from '../model';

const TAGS: readonly MarkerTag[] = ['implements', 'verifies', 'documents', 'deviates', 'informs'];

/** A tag, followed by a word that looks like a spec URI, even a malformed one. */
const MARKER = /(?<=^|[\s*])@([a-z]+)\s[\s*]*(specs?(?::|\/\/)\S*?)(?=[,;]?(?:\s|$))/gi;
const SPEC_URI = /^spec:\/\/(?![/#?])[^\s"<>\\^`{|}#]+(?:#[^\s"<>\\^`{|}#]+)?$/;

interface WrittenMarker extends Marker {
  /** From the `@` to the end of the URI. */
  span: Span;
  hasValidUri: boolean;
}

export function markersIn(file: IndexedSource): WrittenMarker[] {
  return file.source.comments.filter(isDocComment).flatMap((comment) =>
    [...comment.value.matchAll(MARKER)].flatMap(({ 0: text, 1: name, 2: uri = '', index }) => {
      const tag = TAGS.find((known) => known === name);
      const isInExample = comment.value.slice(0, index).split('```').length % 2 === 0;
      if (!tag || isInExample) return [];
      const start = spanOf(comment).start + '/*'.length + index;
      const owner = file.after(spanOf(comment));
      return {
        tag,
        uri,
        reason: reasonAfter(comment.value.slice(index + text.length)) || null,
        symbol: (owner && nameOf(file, owner)) || null,
        line: file.source.lines.positionAt(start).line,
        span: { start, end: start + text.length },
        hasValidUri: SPEC_URI.test(uri),
      };
    }),
  );
}

export function isDocComment({ type, value }: Comment): boolean {
  return type === 'CommentBlock' && value.startsWith('*');
}

/** A reason ends at a blank line or the next tag. */
function reasonAfter(rest: string): string {
  const text = rest.replace(/\r?\n[ \t]*\*?/g, '\n');
  const end = text.search(new RegExp(`\\n[ \\t]*[\\n@]|\\s@(?:${TAGS.join('|')})\\s`));
  return reasonIn(text.slice(0, end === -1 ? undefined : end).replace(/\s+/g, ' '));
}

function nameOf(file: IndexedSource, path: Path): string {
  const inner = declaredBy(path.node);
  if (inner) return nameOf(file, { node: inner, parent: path, key: '', inList: false });
  return (
    qualifiedName(file.source, path) ||
    (path.parent?.node.type === 'ExportDefaultDeclaration' ? 'default' : '')
  );
}

function declaredBy(node: Node): Node | null | undefined {
  if (node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration')
    return node.declaration;
  return node.type === 'VariableDeclaration' ? node.declarations[0] : undefined;
}
