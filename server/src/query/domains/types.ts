import { covers, type Ref } from '../refs';
import type { Declaration, FileTypes, Signature, ProjectState } from '../sources';
import { unlessCode, type Domain } from './domain';

const SIGNATURE = ['name', 'path', 'line', 'signature', 'overloads', 'members', 'documentation'];

export const types: Domain = {
  name: 'types',
  description: "what the project's own compiler says",
  schemas: {
    summary: ['compiler', 'signature', 'fileCount', 'exportCount', 'brandCount', 'diagnosticCount'],
    signature: [...SIGNATURE, 'compiler'],
    exports: ['exportCount', 'exports', 'compiler'],
    brands: ['brandCount', 'brands', 'compiler'],
    diagnostics: ['diagnosticCount', 'diagnostics', 'compiler'],
  },
  unfitFor: (ref, fields) =>
    unlessCode(ref) ??
    (!ref.declaration &&
    fields.includes('signature') &&
    fields.every((field) => types.schemas.signature?.includes(field))
      ? 'Only a declaration has a signature: name one, as in file#symbol.'
      : undefined),
  evidence: (state) => state.installed(),

  async measure(ref, state, fields) {
    const { files, declaration } = ref;
    const [path = ''] = files;
    const signature = declaration && (await signatureOf(path, declaration, state));
    const own = {
      name: declaration?.name,
      path: declaration && path,
      line: declaration?.nameAt.line,
      ...signature,
    };
    if (fields.every((field) => field === 'compiler' || SIGNATURE.includes(field)))
      return signature ? own : 'The compiler gives no type for it.';
    return { ...own, ...(await ofFiles(ref, state)) };
  },
};

/** An anonymous default export has no name to look up, so its type comes from the list of exports. */
async function signatureOf(
  path: string,
  { name, nameAt }: Declaration,
  state: ProjectState,
): Promise<Partial<Signature> | undefined> {
  const signature = await state.signatureAt(path, nameAt);
  if (signature || name !== 'default') return signature;
  const { compiler, exports } = await state.typesOf(path);
  const exported = exports.find((one) => one.name === name);
  return exported && { compiler, signature: `default: ${exported.type}` };
}

async function ofFiles(ref: Ref, state: ProjectState): Promise<Record<string, unknown>> {
  const described: (FileTypes & { path: string })[] = [];
  for (const path of ref.files) described.push({ path, ...(await state.typesOf(path)) });
  const [outermost] = ref.declaration?.name.split('.') ?? [];
  const isOwn = ({ name }: { name: string }): boolean => name === (outermost ?? name);
  const isCovered = ({ range }: FileTypes['diagnostics'][number]): boolean => covers(ref, range);
  const withPath = ({ path }: { path: string }, items: object[]): object[] =>
    items.map((one) => ({ path, ...one }));
  const exports = described.flatMap((file) => withPath(file, file.exports.filter(isOwn)));
  const brands = described.flatMap((file) => withPath(file, file.brands.filter(isOwn)));
  const diagnostics = described.flatMap((file) => withPath(file, file.diagnostics.filter(isCovered)));
  return {
    compiler: [...new Set(described.map(({ compiler }) => compiler))].join(', ') || undefined,
    fileCount: described.length,
    exports,
    exportCount: exports.length,
    brands,
    brandCount: brands.length,
    diagnostics,
    diagnosticCount: diagnostics.length,
  };
}
