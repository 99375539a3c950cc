// Resolves imports as jest does. A file may run in several projects, so it gets the answers of all.
import { isBuiltin } from 'node:module';
import { attempt } from '../../../probe/core/attempt';
import type { ImportRequest, ResolvedImport } from '../../../probe/core/protocol';
import { isInPackage } from '../../../probe/node/inputs/input-names';
import type { Test } from './api';

type Project = Test['context'];

/** These add no import of the project's files, but for the JSX runtime. */
const KNOWN_TRANSFORMER =
  /[\\/](?:react-scripts|babel-jest|ts-jest|@swc[\\/]jest|esbuild-jest|@sucrase[\\/]jest-plugin)[\\/]/;

/** Nothing if a transformer may add any import. */
export function loadedWithTests(projects: Project[]): string[] | undefined {
  const configs = projects.map(({ config }) => config);
  if (configs.some(({ transform }) => transform.some(([, name]) => !KNOWN_TRANSFORMER.test(name))))
    return undefined;
  return configs.flatMap(({ setupFiles, setupFilesAfterEnv, snapshotSerializers, testEnvironment }) => [
    ...setupFiles,
    ...setupFilesAfterEnv,
    ...snapshotSerializers,
    ...(isInPackage(testEnvironment) ? [] : [testEnvironment]),
  ]);
}

export function resolveImport(projects: Project[], { importer, specifier }: ImportRequest): ResolvedImport {
  const files = projects.flatMap(({ config, resolver }) => {
    // The environment decides these, and is not loaded yet. Only a name can depend on them.
    const { customExportConditions: own = [] } = config.testEnvironmentOptions;
    const variants = specifier.startsWith('.')
      ? [[]]
      : ['require', 'import'].flatMap((kind) => [['node'], ['browser'], own].map((rest) => [kind, ...rest]));
    return variants.flatMap((variant) => {
      const options = { conditions: [...variant, 'default'] };
      const file = attempt(
        () =>
          resolver.resolveStubModuleName(importer, specifier, options) ??
          resolver.resolveModule(importer, specifier, options),
      );
      return file ?? [];
    });
  });
  if (files.length === 0) return 'unknown';
  return [...new Set(files)].filter((file) => !isBuiltin(file));
}
