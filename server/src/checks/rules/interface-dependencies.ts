import { groupBy } from '../../group-by';
import { defineRule, hasNoInterface } from '../rule';

export const interfaceDependencies = defineRule({
  id: 'interface/dependencies',
  summary: "A module that imports more of the project's modules than the limit.",
  messages: {
    over: {
      message: "This module imports {measure} of the project's modules, and the limit is {limit}.",
      help: 'Split it into modules that each need fewer.',
    },
  },
  limit: 20,
  exempts: hasNoInterface,
  checkModule({ imports, onlyReExports }, { limit }) {
    if (imports.length <= limit || onlyReExports) return [];
    const local = [...groupBy(imports, ({ target }) => (target === undefined ? [] : [target])).values()];
    const firstTooMany = local[limit]?.[0];
    return firstTooMany
      ? [{ messageId: 'over', measure: local.length, range: firstTooMany.range, code: '' }]
      : [];
  },
});
