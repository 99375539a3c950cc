// Resolves imports as Node does, alone or with tsx.
import path from 'node:path';
import { statOf } from '../../../files';
import type { ImportRequest, ResolvedImport } from '../../probe/core/protocol';
import { spellingsOf } from '../../probe/node/inputs/failed-imports';
import type { ImportResolver } from '../runner';
import { configText, filesNamed } from '../script/config-files';
import type { Invocation } from '../script/invocation';

const PRELOAD = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)[= ](\S+)/g;
const CHANGES_RESOLUTION = /(?:^|\s)(?:-C|--conditions|--(?:experimental-)?loader|--tsconfig)\b/;

/** Nothing where a loader other than tsx may resolve imports, or add some. */
export async function importResolver(folder: string, call: Invocation): Promise<ImportResolver | undefined> {
  const flags = [...call.nodeArgs, call.variables.NODE_OPTIONS ?? process.env.NODE_OPTIONS].join(' ');
  const preloads = Array.from(flags.matchAll(PRELOAD), ([, name = '']) => name);
  const own = preloads.filter((name) => !/^tsx(?:\/|$)/.test(name));
  if (CHANGES_RESOLUTION.test(flags) || own.some((name) => !name.startsWith('.'))) return undefined;
  const usesTsx = call.program === 'tsx' || own.length < preloads.length;
  const tsconfigs = usesTsx
    ? await Promise.all((await filesNamed(folder, /^tsconfig\./)).map(configText))
    : [];
  const mayHaveAliases = tsconfigs.some((text) => /"(?:paths|baseUrl|extends)"/.test(text));
  const resolve = ({ importer, specifier }: ImportRequest): ResolvedImport => {
    if (specifier.startsWith('.')) return filesAt(path.resolve(importer, '..', specifier));
    return mayHaveAliases ? 'unknown' : 'package';
  };
  const setUp = own.map((name) => filesAt(path.resolve(folder, name)));
  if (!setUp.every((files) => Array.isArray(files))) return undefined;
  return { loadedWithTests: setUp.flat(), resolve: async (requests) => requests.map(resolve) };
}

function filesAt(target: string): ResolvedImport {
  const files = spellingsOf(target).filter((file) => statOf(file)?.isFile());
  return files.length === 0 || files.includes(path.join(target, 'package.json')) ? 'unknown' : files;
}
