import { watch, type FSWatcher } from 'chokidar';
import { isNoisy, relativeTo } from '../../files';

/** `root` is a real path, as no link is followed. `onChange` gets root-relative paths. */
export function watchRoot(root: string, onChange: (file: string) => void): FSWatcher {
  return watch(root, {
    ignored: (file) => isNoisy(relativeTo(root, file)),
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
  }).on('all', (_, file) => onChange(relativeTo(root, file)));
}
