// What a pyproject.toml, a setup.cfg or a requirements.txt says about imports.
import { posix } from 'node:path';
import { objectIn, stringsIn, valueAt, type Json, type Manifests } from '../../graph/manifests';

/** The folders that a build tool or pytest is told to find packages in. */
export function packageFoldersIn(manifest: Json): string[] {
  const at = (keys: string): unknown => valueAt(manifest, `tool.${keys}`);
  const [, inSetupCfg] = /^package_dir\s*=\s*=\s*(\S+)/m.exec(stringsIn(manifest.text).join()) ?? [];
  return [
    inSetupCfg,
    at('setuptools.packages.find.where'),
    objectIn(at('setuptools.package-dir'))[''],
    [at('poetry.packages')].flat().map((one) => objectIn(one).from),
    stringsIn(at('hatch.build.targets.wheel.packages')).map((one) => posix.dirname(one)),
    at('pdm.build.package-dir'),
    at('uv.build-backend.module-root'),
    at('maturin.python-source'),
    at('pytest.ini_options.pythonpath'),
  ].flatMap(stringsIn);
}

/** The names by which they are usually imported, without those of the projects themselves. */
export function dependenciesIn(manifests: Manifests): Set<string> {
  const namesIn = (value: unknown): string[] =>
    stringsIn(value).map((one) =>
      one
        .trim()
        .replace(/[^\w.-].*/s, '')
        .replace(/[.-]/g, '_')
        .toLowerCase(),
    );
  const own = [...manifests.values()].flatMap((one) =>
    namesIn([valueAt(one, 'project.name'), valueAt(one, 'tool.poetry.name')]),
  );
  const listed = [...manifests].flatMap(([file, manifest]) =>
    requirementsIn(file, manifest).flatMap(namesIn),
  );
  return new Set(listed.filter((name) => !own.includes(name)));
}

function requirementsIn(file: string, manifest: Json): unknown[] {
  if (file.endsWith('.txt')) return stringsIn(manifest.text).join().split('\n');
  const at = (keys: string): Json => objectIn(valueAt(manifest, keys));
  const poetry = [at('tool.poetry'), ...Object.values(at('tool.poetry.group'))];
  return [
    at('project').dependencies,
    ...Object.values(at('project.optional-dependencies')),
    ...Object.values(at('dependency-groups')),
    ...poetry.map((group) => Object.keys(objectIn(objectIn(group).dependencies))),
  ];
}
