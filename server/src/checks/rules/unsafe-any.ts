import { isTestFile } from '../../files';
import { spanOf, type Path } from '../../syntax';
import { defineRule } from '../rule';

export const unsafeAny = defineRule({
  id: 'unsafe/any',
  summary: 'The `any` keyword.',
  messages: {
    any: {
      message: '`any` switches off checking for this value and all that is derived from it.',
      help: 'Name its type, or use `unknown` and narrow it.',
    },
  },
  exempts: isTestFile,
  check: (file) =>
    file.ofType('TSAnyKeyword').map((path) => {
      const span = spanOf(path.node);
      const fix = { ...span, text: 'unknown', title: "Change 'any' to 'unknown'" };
      return { messageId: 'any', span, fix: standsForKeys(path) || isPattern(path) ? undefined : fix };
    }),
});

/** `keyof any` is every key, and `keyof unknown` is none. Nor can `unknown` be a key. */
function standsForKeys({ node, parent }: Path): boolean {
  if (parent?.node.type === 'TSTypeOperator') return parent.node.operator === 'keyof';
  if (parent?.node.type === 'TSTypeParameter' && parent.parent?.node.type === 'TSMappedType') return true;
  const reference = parent?.parent?.node;
  return (
    reference?.type === 'TSTypeReference' &&
    reference.typeName.type === 'Identifier' &&
    reference.typeName.name === 'Record' &&
    reference.typeParameters?.params[0] === node
  );
}

/** Other types are matched against these, and `(value: unknown) => void` fits far fewer than with `any`. */
function isPattern(path: Path): boolean {
  for (let at: Path | undefined = path; at; at = at.parent) {
    if (at.key === 'extendsType' || (at.key === 'parameters' && at.node.type === 'RestElement')) return true;
    if (at.key === 'constraint') return at !== path;
  }
  return false;
}
