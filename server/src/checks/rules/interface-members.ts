import type { Node } from '@babel/types';
import { nameNodeOf, qualifiedName, spanOf, textOf, type ParsedSource } from '../../syntax';
import { isPublic } from '../file/exports';
import { defineRule, hasNoInterface } from '../rule';

export const interfaceMembers = defineRule({
  id: 'interface/members',
  summary: 'An interface, object type or class with more members than the limit.',
  messages: {
    over: {
      message: '`{name}` has {measure} members, and the limit is {limit}.',
      help: 'Group those that belong together into a type of their own.',
    },
  },
  limit: 20,
  exempts: hasNoInterface,
  check: (file, { limit }) =>
    file.ofTypes(['TSInterfaceBody', 'TSTypeLiteral', 'ClassBody']).flatMap((path) => {
      const members: Node[] = path.node.type === 'TSTypeLiteral' ? path.node.members : path.node.body;
      const measure = members.length > limit ? countOf(file.source, members) : 0;
      if (measure <= limit) return [];
      const [span, named] = [spanOf(path.node), path.parent && nameNodeOf(path.parent.node)];
      const focus = named ? spanOf(named) : { start: span.start, end: span.start + 1 };
      return {
        messageId: 'over',
        data: { name: qualifiedName(file.source, path) || '{ … }' },
        measure,
        span,
        focus,
        code: '',
      };
    }),
});

/** Overloads, and a getter with its setter, are one member. */
function countOf(source: ParsedSource, members: Node[]): number {
  const offered = members.filter(
    (member) => isPublic(member) && !('kind' in member && member.kind === 'constructor'),
  );
  return new Set(offered.map((member) => ('key' in member ? textOf(source, member.key) : member.type))).size;
}
