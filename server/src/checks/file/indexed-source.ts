import type { Node } from '@babel/types';
import { spanOf, walk, type ParsedSource, type Path } from '../../syntax';
import { contains, countBelow, type Span } from '../../text';
import { blankOut } from './similarity';

type NodeOf<Type extends Node['type']> = Extract<Node, { type: Type }>;

export class IndexedSource {
  /** Sorted by start, and then largest first. */
  private readonly paths: Path[];
  private readonly starts: number[];
  private readonly byType = new Map<string, Path[]>();
  private blanked?: ParsedSource;

  constructor(readonly source: ParsedSource) {
    // Reading `start` is slow across so many node shapes, so it is read once per node.
    const placed: { start: number; path: Path }[] = [];
    walk(source.program, (path) => {
      if (path.parent) placed.push({ start: path.node.start ?? 0, path });
    });
    placed.sort((a, b) => a.start - b.start);
    this.paths = placed.map(({ path }) => path);
    this.starts = placed.map(({ start }) => start);
    for (const path of this.paths) {
      const same = this.byType.get(path.node.type);
      if (same) same.push(path);
      else this.byType.set(path.node.type, [path]);
    }
  }

  /** The source with its comments blanked out, for comparing code. */
  get uncommented(): ParsedSource {
    const { text, comments } = this.source;
    return (this.blanked ??= { ...this.source, text: blankOut(text, comments.map(spanOf)) });
  }

  ofType<Type extends Node['type']>(type: Type): Path<NodeOf<Type>>[] {
    return (this.byType.get(type) ?? []).filter(
      (path): path is Path<NodeOf<Type>> => path.node.type === type,
    );
  }

  ofTypes<Type extends Node['type']>(types: readonly Type[]): Path<NodeOf<Type>>[] {
    return new Array<Path<NodeOf<Type>>>().concat(...types.map((type) => this.ofType(type)));
  }

  /** The largest node that comes next after a comment, within the comment's own block. */
  after(comment: Span): Path | undefined {
    const [holder, next] = [this.around(comment), this.paths[countBelow(this.starts, comment.end)]];
    return next && (!holder || contains(spanOf(holder.node), spanOf(next.node))) ? next : undefined;
  }

  /** The smallest node that holds a span, short of the program. */
  around(span: Span): Path | undefined {
    let path = this.paths[countBelow(this.starts, span.start + 1) - 1];
    while (path && !contains(spanOf(path.node), span)) path = path.parent;
    return path?.parent && path;
  }
}
