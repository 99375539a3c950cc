// Runs the project's code: its `typescript` package, and under Yarn its loader.
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../refusal';
import { textOnDisk } from '../disk';
import { CompilerFiles } from '../compiler-files';
import { cannotLoad, isNative, notInstalled, readVersion, requireSupported, unresolvable } from '../locate';
import type { Installation } from '../model';
import { ClassicCompiler, type ClassicModule } from './classic';
import type { Compiler } from './compiler';
import { NativeCompiler } from './native';

interface LoadedCompiler {
  compiler: Compiler;
  files: CompilerFiles;
}

export async function loadCompiler(
  installation: Installation,
  isCancelled: () => boolean,
): Promise<LoadedCompiler> {
  const { home, version } = installation.kind === 'pnp' ? locateInPnp(installation) : installation;
  const require = createRequire(path.join(home, 'package.json'));
  try {
    if (!isNative(version)) {
      const module: ClassicModule = require(home);
      const files = new CompilerFiles((file) => module.sys.readFile(file));
      return { compiler: new ClassicCompiler(module, files, isCancelled), files };
    }
    const [sync, ast, fs] = await Promise.all(
      ['sync', 'ast', 'fs'].map((name) => import(pathToFileURL(require.resolve(`typescript/${name}`)).href)),
    );
    const files = new CompilerFiles(textOnDisk);
    return { compiler: new NativeCompiler(version, { sync, ast, fs }, files), files };
  } catch (error) {
    throw cannotLoad(home, messageOf(error).split('\n')[0] ?? '');
  }
}

function locateInPnp({ loader, from }: { loader: string; from: string }): { home: string; version: string } {
  const require = createRequire(loader);
  let manifest: string;
  try {
    const pnp: { setup(): void } = require(loader);
    pnp.setup();
    // A package that does not declare the compiler is checked with the root's.
    manifest = require.resolve('typescript/package.json', { paths: [from, path.dirname(loader)] });
  } catch {
    throw notInstalled(from);
  }
  const version = readVersion(manifest) ?? '0.0';
  if (isNative(version)) {
    throw unresolvable(
      `TypeScript ${version} cannot read the archives of Yarn Plug'n'Play.`,
      'Set "nodeLinker: node-modules" in .yarnrc.yml, and run "yarn install".',
    );
  }
  requireSupported(version, from);
  return { home: path.dirname(manifest), version };
}
