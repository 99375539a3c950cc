import { attempt } from '../../core/attempt';
import { paths, toPath, toRealPath } from '../paths';

const MAX_PATH = 1024;
const MAX_NAMES = 200;

/** The paths that some text may stand for: each text whole, and each word of it as a shell or a flag would have it. */
export function pathsNamedIn(texts: string[], folder: string): string[] {
  const names = texts.flatMap((text) => [
    text,
    ...(text.match(/(?<=')[^']+(?=')|(?<=")[^"]+(?=")|[^\s'"=;&|<>()]+/g) ?? []),
  ]);
  return pathsOf(names, folder);
}

/** Each name as a path, if it can be one. */
export function pathsOf(names: string[], folder: string): string[] {
  const possible = [...new Set(names)].filter(
    (name) => name !== '' && name.length <= MAX_PATH && !/^-|[\0\r\n]/.test(name),
  );
  return possible.slice(0, MAX_NAMES).map((name) => toRealPath(paths.resolve(folder, withoutScheme(name))));
}

/** A whole URL has escapes, and on Windows a slash before its drive. Databases also take `file:./a.db`. */
function withoutScheme(name: string): string {
  const ofUrl = name.startsWith('file:///') ? attempt(() => toPath({ href: name })) : undefined;
  return ofUrl ?? name.replace(/^(?:file|sqlite):(?:\/\/)?([^?]*).*/, '$1');
}
