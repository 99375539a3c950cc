import { defineRule } from '../rule';

const help = 'Give it a type where it comes from, or take it as `unknown` and narrow it.';

export const unsafeAnyValue = defineRule({
  id: 'unsafe/any-value',
  summary: 'Calling, reading from, passing on or returning an `any` value.',
  messages: {
    call: { message: '`{value}` is `any`, so calling it is not checked.', help },
    read: { message: '`{value}` is `any`, so the use of its members is not checked.', help },
    pass: { message: '`{value}` is `any`, and is used as `{expected}` without a check.', help },
    inside: { message: '`{value}` holds `any`, and is used as `{expected}` without a check.', help },
    return: { message: '`{value}` is `any`, and is returned unchecked.', help },
  },
  needsTypes: true,
  check: ({ source }, { types }) =>
    (types?.anyUses ?? []).map(({ span, use, expected = '' }) => ({
      messageId: use,
      data: { value: source.text.slice(span.start, span.end), expected },
      span,
    })),
});
