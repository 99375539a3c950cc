import type { Project } from './main-api';

const started = new WeakMap<Project, Set<string>>();

/** Transforms a test file and the project's modules that it imports, while its test worker is still starting. */
export async function prefetch(project: Project, url: string): Promise<void> {
  const known = started.get(project) ?? new Set();
  started.set(project, known);
  if (known.has(url) || project.config.environment !== 'node') return;
  known.add(url);
  // The test that imports a broken module will report the error.
  const result = await project.vite.environments?.ssr?.transformRequest(url).catch(() => undefined);
  const own = (result?.deps ?? []).filter(
    (other) => other.startsWith('/') && !other.includes('/node_modules/'),
  );
  await Promise.all(own.map((other) => prefetch(project, other)));
}
