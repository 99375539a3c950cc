// The search passes the value of an enum's member, and a test names the member.
import { shapeOf } from '../../probe/core/search/generate';
import type { EnumMember, Shape, Value } from '../../probe/core/search/protocol';
import { is } from '../../probe/core/search/values';
import type { Draft } from './statements';

export function withEnumMembers<Own extends Draft>(draft: Own): { draft: Own; enums: EnumMember[] } {
  const { candidate, template } = draft;
  const enums: EnumMember[] = [];
  const named = (value: Value, declared: Shape | undefined): Value => {
    const shape = declared && shapeOf(value, declared, []);
    if (shape?.kind === 'one' && shape.member) {
      enums.push(shape.member);
      return { kind: 'name', name: `${shape.member.name}.${shape.member.key}` };
    }
    if (is(value, 'array')) {
      const itemAt = (at: number): Shape | undefined =>
        shape?.kind === 'tuple'
          ? (shape.items[at]?.shape ?? shape.rest)
          : shape?.kind === 'array'
            ? shape.item
            : undefined;
      return { ...value, items: value.items.map((item, at) => named(item, itemAt(at))) };
    }
    if (!is(value, 'object') || shape?.kind !== 'object') return value;
    const fieldAt = (key: string): Shape | undefined =>
      shape.fields.find(({ name }) => name === key)?.shape ?? shape.rest;
    return { ...value, fields: value.fields.map(([key, own]) => [key, named(own, fieldAt(key))]) };
  };
  const values = candidate.values.map((value, at) => {
    const hole = template.holes[at];
    const isWritten = hole && candidate.changed.includes(at) && !candidate.omitted.includes(hole.step);
    return isWritten ? named(value, hole.shape) : value;
  });
  return { draft: { ...draft, candidate: { ...candidate, values } }, enums };
}
