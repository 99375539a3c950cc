import { defineRule, hasNoInterface } from '../rule';

const help = 'Split it, or stop exporting what only it uses.';

export const interfaceExports = defineRule({
  id: 'interface/exports',
  summary: 'A module that exports more names than the limit.',
  messages: {
    over: { message: 'This module exports {measure} names, and the limit is {limit}.', help },
    grown: {
      message: 'With `{name}`, this module exports {measure} names, and the limit is {limit}. It was {was}.',
      help,
    },
  },
  limit: 20,
  exempts: hasNoInterface,
  async checkChange(change, { limit }) {
    const { before, after } = change;
    const now = await after.details([...change.changedCode, ...change.listed]);
    const wide = [...now].filter(
      ([path, { exports = [] }]) => exports.length > limit && !after.summaries.get(path)?.onlyReExports,
    );
    const then = await before.details(wide.flatMap(([path]) => change.formerOf(path) ?? []));
    return wide.flatMap(([path, { exports = [] }]) => {
      const earlier = then.get(change.formerOf(path) ?? '');
      // The earlier exports of a file that did not parse are unknown.
      const names = new Set((earlier ? (earlier.exports ?? exports) : []).map(([name]) => name));
      const introduced = exports.length > names.size;
      const added = earlier && introduced ? exports.find(([name]) => !names.has(name)) : undefined;
      const [name, , range] = added ?? exports[limit] ?? [];
      const data = { name: name ?? '', was: String(names.size) };
      return range
        ? {
            messageId: added ? 'grown' : 'over',
            data,
            measure: exports.length,
            path,
            range,
            code: '',
            introduced,
          }
        : [];
    });
  },
});
