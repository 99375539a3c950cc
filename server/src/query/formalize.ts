// Defines a schema in the config, under a name that queries have already used.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CONFIG_FILE, loadConfig, parseConfig, type FormalSchema } from '../config';
import { Refusal } from '../refusal';
import { editJsonFile, withValue } from '../storage';
import { domainNamed, DOMAINS, fieldsOf } from './domains';
import type { Domain } from './domains/domain';
import { scan } from './grammar';
import { Ledger } from './ledger/ledger';

interface FormalizeRequest {
  name: string;
  /** Defaults to the domain that stored queries used with this name. */
  domain?: string;
  /** Defaults to the schema's current fields. */
  fields?: string[];
}

export async function formalize(root: string, { name, ...given }: FormalizeRequest): Promise<FormalSchema> {
  const schemas = (await loadConfig(root)).ledger?.schemas ?? [];
  if (name.trim() === '')
    throw new Refusal('The name is empty.', 'Give the name that follows AS in your queries.');
  const domain = requireDomain(given.domain ?? (await domainAskedIn(root, name)));
  if (Object.hasOwn(domain.schemas, name))
    throw new Refusal(`"${name}" is built into the domain ${domain.name}.`, 'Choose another name.');
  const at = schemas.findIndex((schema) => schema.name === name && schema.domain === domain.name);
  const earlier = schemas[at];
  const fields = [...new Set(given.fields ?? earlier?.fields ?? domain.schemas.summary)];
  const unknown = fields.length > 0 ? fields.find((field) => !fieldsOf(domain).includes(field)) : '';
  if (unknown !== undefined)
    throw new Refusal(
      `The domain ${domain.name} has no field "${unknown}".`,
      `Choose among ${fieldsOf(domain).join(', ')}.`,
    );
  if (earlier && isDeepStrictEqual(earlier.fields, fields)) return earlier;
  const schema = { name, domain: domain.name, version: (earlier?.version ?? 0) + 1, fields };
  await editJsonFile(path.join(root, CONFIG_FILE), (text) => {
    const edited = withValue(text, ['ledger', 'schemas', earlier ? at : schemas.length], schema);
    parseConfig(edited);
    return edited;
  });
  return schema;
}

function requireDomain(name: string): Domain {
  const domain = domainNamed(name);
  if (domain) return domain;
  throw new Refusal(
    `There is no domain "${name}".`,
    `Choose one of ${DOMAINS.map((one) => one.name).join(', ')}.`,
  );
}

async function domainAskedIn(root: string, name: string): Promise<string> {
  const { answers } = await new Ledger(root).list();
  const asked = answers.map(({ query }) => scan(query).parts.map(({ value }) => value));
  const domains = new Set(
    asked.flatMap(([, domain = '', , schema]) => (schema === name && domainNamed(domain) ? domain : [])),
  );
  const [only, other] = domains;
  if (only !== undefined && other === undefined) return only;
  const seen = only === undefined ? 'no domain' : [...domains].toSorted().join(' and ');
  throw new Refusal(`The ledger has "${name}" as a schema of ${seen}.`, 'Name its domain with --domain.');
}
