import { posix } from 'node:path';
import type { Snapshot } from '../../../git';
import { groupBy } from '../../../group-by';
import { foldersFrom, joinPath, objectIn, stringsIn, type Manifests } from '../../graph/manifests';
import type { Resolver } from '../language';

/** Schemas that come with a compiler, or with its usual plugins. */
const INSTALLED = /^(?:google|grpc|buf|validate|gogoproto|protoc-gen-[\w-]+|[\w-]+\.(?:com|io|org))\//;

/** An import is relative to a root that the compiler is given, which only a project that uses buf writes down. */
export class ProtobufResolver implements Resolver {
  private readonly byName: Map<string, string[]>;
  private readonly bufRoots: string[];
  private readonly hasDependencies: boolean;

  constructor(
    private readonly files: Snapshot['files'],
    manifests: Manifests,
  ) {
    this.byName = groupBy(files.keys(), (file) => (file.endsWith('.proto') ? [posix.basename(file)] : []));
    this.bufRoots = [...manifests].flatMap(([file, { modules, directories }]) => {
      const named = stringsIn([[modules].flat().map((one) => objectIn(one).path), directories].flat());
      return (named.length > 0 ? named : ['.']).map((one) => joinPath(posix.dirname(file), one));
    });
    this.hasDependencies = [...manifests.values()].some(({ deps }) => stringsIn(deps).length > 0);
  }

  targetsOf(importer: string, specifier: string): string[] | undefined {
    const above = foldersFrom(posix.dirname(importer));
    const roots = [...above.filter((one) => this.bufRoots.includes(one)), ...this.bufRoots, ...above];
    const elsewhere = this.byName
      .get(posix.basename(specifier))
      ?.filter((file) => file !== importer && file.endsWith(`/${specifier}`));
    const found =
      roots
        .map((root) => posix.join(root, specifier))
        .find((file) => file !== importer && this.files.has(file)) ??
      (elsewhere?.length === 1 ? elsewhere[0] : undefined);
    if (found !== undefined) return [found];
    const sureRoots = this.bufRoots.length > 0 ? this.bufRoots : ['.'];
    if (sureRoots.some((root) => posix.join(root, specifier) === importer)) return [importer];
    const [top = ''] = specifier.split('/', 1);
    // A file may be named after the schema of a dependency that it extends.
    const isNamesake = importer.endsWith(`/${specifier}`);
    const isOwn = !isNamesake && (top === specifier || `/${importer}`.includes(`/${top}/`));
    return INSTALLED.test(specifier) || (this.hasDependencies && !isOwn) ? [] : undefined;
  }
}
