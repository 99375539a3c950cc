import picomatch from 'picomatch';

/** A glob that names a folder matches everything in it. An accent matches whether it is composed or not. */
export function matchesAny(globs: readonly string[]): (file: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs
    .map((glob) =>
      glob
        .normalize()
        .replace(/\\(?![()[\]{}])/g, '/')
        .replace(/^\.?\/|\/$/g, ''),
    )
    .flatMap((glob) => (glob === '' || glob === '.' ? ['**'] : [glob, `${glob}/**`]));
  const matches = picomatch(patterns, { dot: true, nonegate: true });
  return (file) => matches(file.normalize());
}
