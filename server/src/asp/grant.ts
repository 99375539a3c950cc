// What a grant's globs allow us to read. The host lists only those files, so the others are invisible.
import picomatch from 'picomatch';
import { belongsInSnapshot } from '../git';
import type { Grant } from './messages';

export function allowedBy(grant: Grant): (file: string) => boolean {
  const wanted = grant.read.filter((glob) => glob !== '' && !glob.startsWith('!'));
  const matches = picomatch(wanted, { dot: true, ignore: exclusionsOf(grant) });
  return (file) => matches(file);
}

export function grantsAllCode(grant: Grant): boolean {
  return (
    grant.read.some((glob) => glob === '**/*' || glob === '**') && !exclusionsOf(grant).some(mayMatchCode)
  );
}

function exclusionsOf({ read }: Grant): string[] {
  return read.flatMap((glob) => (glob.startsWith('!') && glob.length > 1 ? glob.slice(1) : []));
}

/** False for globs such as `*.pem`, `.env` or anything in `node_modules`. */
function mayMatchCode(glob: string): boolean {
  return /[{?[(]|\*[^./*]+$/.test(glob) || belongsInSnapshot(glob.replace(/\*+$/, 'any.ts'));
}
