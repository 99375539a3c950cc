import { groupBy } from '../../group-by';
import { defineRule, hasNoInterface } from '../rule';

export const interfaceImports = defineRule({
  id: 'interface/imports',
  summary: "More names imported from one of the project's modules than the limit.",
  messages: {
    over: {
      message: 'This file imports {measure} names from `{specifier}`, and the limit is {limit}.',
      help: 'Move the code that needs them closer to that module, or have it offer one function for the job.',
    },
  },
  limit: 8,
  exempts: hasNoInterface,
  checkModule({ imports, onlyReExports }, { limit, originOf }) {
    const named = onlyReExports ? [] : imports.filter(({ names }) => names.length > 0);
    const byModule = groupBy(named, ({ target }) => (target === undefined ? [] : [originOf(target)]));
    return [...byModule].flatMap(([code, statements]) => {
      const [first, measure] = [statements[0], statements.reduce((sum, { names }) => sum + names.length, 0)];
      return first && measure > limit
        ? { messageId: 'over', data: { specifier: first.specifier }, measure, range: first.range, code }
        : [];
    });
  },
});
