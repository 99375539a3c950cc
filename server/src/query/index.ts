export { ask } from './ask';
export { isQueryLine, remarksOn, suggestionsAt } from './assist';
export { DOMAINS } from './domains';
export type { Envelope } from './envelope';
export { formalize } from './formalize';
export { isQuery, printQuery, type QueryPart } from './grammar';
export { Ledger } from './ledger/ledger';
export { declarationAt } from './refs';
export type { Declaration, ModuleNames, StoredVerdicts, QuerySources, ProjectState } from './sources';
