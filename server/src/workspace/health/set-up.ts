import path from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import satisfies from 'semver/functions/satisfies';
import validRange from 'semver/ranges/valid';
import { diagnose } from '../../gaps';
import type { SignalSource, MeasuredSignals } from '../../health';
import { packageManagerOf } from '../../files';
import { Lines, quote, readTextIfPresent } from '../../text';
import { installedVersion } from '../../types';
import type { Subject } from './subject';

/** What `doctor` finds. It is measured each time, as checking an earlier answer would take as long. */
export function setUpGauge({ root, own, node, config }: Subject): SignalSource<MeasuredSignals['doctor']> {
  return {
    async measure() {
      const manifests = own.filter((file) => path.posix.basename(file) === 'package.json');
      const [{ problems }, ...drift] = await Promise.all([
        diagnose(root, node, config),
        ...manifests.map((file) => driftIn(root, file)),
      ]);
      return { value: { problems, drift: drift.flat() }, basis: '' };
    },
    isCurrent: async () => false,
  };
}

async function driftIn(root: string, manifest: string): Promise<MeasuredSignals['doctor']['drift']> {
  const folder = path.join(root, manifest, '..');
  const text = (await readTextIfPresent(path.join(root, manifest))) ?? '';
  const tree = parseTree(text);
  const declared = ['devDependencies', 'dependencies']
    .map((section) => tree && findNodeAtLocation(tree, [section, 'typescript']))
    .find(Boolean);
  // A tag, a catalog or a URL names no versions.
  const range = typeof declared?.value === 'string' ? validRange(declared.value) : null;
  const installed = range === null ? null : installedVersion(folder);
  if (!declared || range === null || installed === null) return [];
  if (installed !== undefined && satisfies(installed, range, { includePrerelease: true })) return [];
  const found = `TypeScript ${quote(declared.value)} is declared, and ${installed ? quote(installed) : 'none'} is installed.`;
  const place = { path: manifest, ...new Lines(text).positionAt(declared.offset), text: found };
  return [{ place, fix: `Run "${packageManagerOf(folder)} install".` }];
}
