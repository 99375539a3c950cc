import { posix } from 'node:path';
import { isCodeFile } from '../../../files';
import { dialectOf } from '../../../syntax';
import { stringsIn, type Json } from '../../graph/manifests';
import type { Language } from '../language';
import { reader } from './reader';
import { ScriptResolver } from './resolver';

const isManifest = (file: string): boolean =>
  /(?:^|\/)(?:package\.json|[jt]sconfig[^/]*\.json|pnpm-workspace\.yaml)$/.test(file);
const mayBeManifest = (file: string): boolean =>
  file.endsWith('.json') || file.endsWith('pnpm-workspace.yaml');

/** With JavaScript, and the scripts of Vue and Svelte components. */
export const typescript: Language = {
  name: 'typescript',
  owns: isCodeFile,
  isManifest,
  mayBeManifest,
  cycleHelp: 'Move what both need to a module of its own, or import only types.',
  dialectOf,
  loadReader: async () => reader,

  async openResolver(files, usual, read) {
    const manifests = new Map<string, Json>();
    const candidates = [...files.keys()].filter(mayBeManifest);
    for (let found = usual; found.size > 0;) {
      for (const [file, manifest] of found) manifests.set(file, manifest);
      // A config may extend a file of any name.
      const named = [...found.values()].flatMap((manifest) => stringsIn(manifest.extends));
      const names = new Set(named.map((one) => posix.basename(one, '.json')));
      found = await read(
        candidates.filter((file) => names.has(posix.basename(file, '.json')) && !manifests.has(file)),
      );
    }
    return new ScriptResolver(files, manifests);
  },
};
