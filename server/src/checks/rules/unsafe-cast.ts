import type { Node } from '@babel/types';
import { isTestFile } from '../../files';
import { spanOf, textOf } from '../../syntax';
import { castsIn, type Cast } from '../file/escape-hatches';
import type { IndexedSource } from '../file/indexed-source';
import { unformatted } from '../file/similarity';
import { defineRule } from '../rule';

const LARGE_CHARACTERS = 60;

export const unsafeCast = defineRule({
  id: 'unsafe/cast',
  summary: 'A cast other than `as const`.',
  messages: {
    cast: {
      message: 'The cast to `{type}` is not checked.',
      help: 'Narrow the value with a check, or use `satisfies` or an annotation.',
    },
  },
  exempts: isTestFile,
  check: (file) =>
    chainsIn(file).map(({ cast, operand, types }) => {
      const [value = '', ...targets] = [operand, ...types].map((node) => textOf(file.uncommented, node));
      return {
        messageId: 'cast',
        data: { type: textOf(file.source, cast.typeAnnotation) },
        span: spanOf(cast),
        // Gives `<T>x` the same fingerprint as `x as T`.
        code: [value, ...targets].join(' as '),
        focus: spanOf(cast.typeAnnotation),
        looseKey: isLarge(value) ? targets.join(' as ') : undefined,
      };
    }),
});

/** `x as unknown as T` counts as one cast. `types` lists the innermost type first. */
function chainsIn(file: IndexedSource): { cast: Cast; operand: Node; types: Node[] }[] {
  const casts = new Map<Node, Cast>(castsIn(file).map((cast) => [cast, cast]));
  const inner = new Set([...casts.values()].map(({ expression }) => withoutParentheses(expression)));
  return [...casts.values()]
    .filter((cast) => !inner.has(cast))
    .map((cast) => {
      const types: Node[] = [];
      let operand: Node = cast;
      for (let link = casts.get(cast); link; link = casts.get(withoutParentheses(operand))) {
        types.push(link.typeAnnotation);
        operand = link.expression;
      }
      return { cast, operand, types: types.toReversed() };
    });
}

function withoutParentheses(node: Node): Node {
  return node.type === 'ParenthesizedExpression' ? withoutParentheses(node.expression) : node;
}

/** An edit inside an object, a function or a long call does not make its cast a new one. */
function isLarge(operand: string): boolean {
  const text = unformatted(operand);
  return text.includes('{') || text.length > LARGE_CHARACTERS;
}
