import { spanOf, type Path } from '../../source';
import { defineRule } from '../rule';

export const unsafeAny = defineRule({
  id: 'unsafe/any',
  messages: {
    any: {
      message: '`any` switches off checking for all that comes of this value.',
      help: 'Name its type, or use `unknown` and narrow it.',
    },
  },
  exemptsTests: true,
  check: (file) =>
    file.ofType('TSAnyKeyword').map((path) => {
      const span = spanOf(path.node);
      const fix = { ...span, text: 'unknown', title: "Change 'any' to 'unknown'" };
      return { messageId: 'any', span, fix: isKeyofAny(path) || takesAnyFunction(path) ? undefined : fix };
    }),
});

/** `keyof any` is every key, and `keyof unknown` is none. */
function isKeyofAny({ parent }: Path): boolean {
  return parent?.node.type === 'TSTypeOperator' && parent.node.operator === 'keyof';
}

/** `(...args: any[]) => void` fits every function, and with `unknown` hardly any. */
function takesAnyFunction(path: Path): boolean {
  const annotation = path.parent?.node.type === 'TSArrayType' ? path.parent.parent : path.parent;
  const parameter = annotation?.parent;
  return parameter?.node.type === 'RestElement' && parameter.key === 'parameters';
}
