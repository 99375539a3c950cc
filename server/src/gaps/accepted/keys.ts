// The key by which the config names an accepted mutant. Unlike an id, it holds through a formatter and in another file.
import type { Node } from '@babel/types';
import { getOrAdd } from '../../get-or-add';
import { isFunction, parseSource, spanOf, type ParsedSource, type Path } from '../../syntax';
import { applyEdits, contains, digest, type Span } from '../../text';
import type { Mutant } from '../model';
import { findMutations } from '../mutants/find';

const KEY_LENGTH = 10;

/**
 * By the mutant's id. A key is made of the function's name, the operator and the statement around the mutant. So it does
 * not pass to a like mutant in a new statement, and it ends when its own statement is edited.
 */
export function keysOf(
  source: ParsedSource,
  mutations: readonly { mutant: Mutant; path?: Path }[],
): Map<string, string> {
  const comments = source.comments.map(spanOf);
  const codeAt = (span: Span): string => {
    const text = source.text.slice(span.start, span.end);
    const cuts = /\/[*/]/.test(text) ? comments.filter((comment) => contains(span, comment)) : [];
    return withoutLayout(
      applyEdits(
        source.text,
        cuts.map((cut) => ({ ...cut, text: '' })),
        span,
      ),
    );
  };
  const contexts = new Map<Node, string>();
  const identical = new Map<string, number>();
  return new Map(
    mutations.map(({ mutant: { id, symbol, operator, span }, path }) => {
      const around = path && contextOf(path);
      const context = around && getOrAdd(contexts, around, () => digest(codeAt(spanOf(around))));
      // One statement gives its mutants in the same order, however it is laid out.
      const kind = `${symbol} ${operator} ${context ?? codeAt(span)}`;
      const order = identical.get(kind) ?? 0;
      identical.set(kind, order + 1);
      return [id, digest(`${kind} ${order}`).slice(0, KEY_LENGTH)];
    }),
  );
}

/** Parses, so it belongs on the parser's thread. */
export function keysIn({ file, text }: { file: string; text: string }): string[] {
  const source = parseSource(file, text);
  return [...keysOf(source, findMutations(source)).values()];
}

/** The nearest statement, condition, field, parameter or function body. */
function contextOf(path: Path): Node {
  let at = path;
  const isWhole = ({ node, key }: Path, owner: Node): boolean =>
    /(?:Statement|Declarator|Property)$/.test(node.type) ||
    isFunction(owner) ||
    owner.type === 'SwitchCase' ||
    (owner.type.endsWith('Statement') && key !== 'argument');
  while (at.parent && !isWhole(at, at.parent.node)) at = at.parent;
  return at.node;
}

/** Without what formatters disagree on: white space, quotes, brackets, separators, and how a number is spelled. */
function withoutLayout(code: string): string {
  return code
    .replace(/\b0x[\da-f]+\b|(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/gi, (number) =>
      String(Number(number)),
    )
    .replace(/[\s;,(){}'"`\\]/g, '');
}
