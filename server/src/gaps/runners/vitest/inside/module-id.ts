import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { toDiskName } from '../../../probe/node/paths';

/** The file behind a module id of Vite's, if there is one, and whether it is imported as text: `./a.ts?raw`. */
export function parseModuleId(id: string): { file?: string; asText: boolean } {
  const [name = '', query = ''] = id.split('?');
  const file = name.startsWith('file:') ? fileURLToPath(name) : name;
  return {
    file: path.isAbsolute(file) ? toDiskName(path.resolve(file)) : undefined,
    asText: /\b(?:raw|url)\b/.test(query),
  };
}
