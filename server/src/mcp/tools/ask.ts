import * as z from 'zod';
import { ask as answer, DOMAINS } from '../../query';
import { querySources } from '../../workspace';
import { defineTool, READ_ONLY } from '../tool';

const MOST_ITEMS = 25;

const SCHEMAS = DOMAINS.map(({ name, schemas }) => `${name} (${Object.keys(schemas).join(', ')})`).join('; ');

export const ask = defineTool({
  name: 'ask',
  title: 'Ask a query',
  description: `What a thing was at some time, as JSON with an id to cite. It checks nothing out, and runs no test. The domains and their schemas: ${SCHEMAS}.`,
  input: z.strictObject({
    query: z
      .string()
      .describe(
        '"<ref>, <domain>, <time> AS <schema>", as in "src/cart.ts#total, types, HEAD~3 AS signature". A ref is ".", a path or path#symbol. A time is "now", a git revision or a date.',
      ),
  }),
  annotations: READ_ONLY,
  async run({ query }, { workspace, signal }) {
    const { id, address, projection, object, warnings } = await answer(
      query,
      await querySources(workspace, signal),
    );
    let isCut = false;
    const json = JSON.stringify({ id, address, projection, object, warnings }, (_, value: unknown) => {
      if (!Array.isArray(value) || value.length <= MOST_ITEMS) return value;
      isCut = true;
      return value.slice(0, MOST_ITEMS);
    });
    return isCut
      ? [{ json }, `Lists are cut to ${MOST_ITEMS}. "ts-oracle ledger show ${id}" has them whole.`]
      : [{ json }];
  },
});
