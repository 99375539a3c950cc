import { intercept } from '../../../probe/core/intercept';
import { dropPendingMocks, type Mocker, type ModuleListener, type Modules } from './modules';

export interface WithViteNode {
  __vitest_executor: {
    /** Version 2.0 has only the map. */
    mocker: Partial<Mocker> & { mockMap?: Map<string, unknown> };
    moduleCache: Map<string, object> & { invalidateModule(module: object): void };
    options: object;
  };
}

/** Vitest 2 and 3. */
export function viteNodeModules(
  { __vitest_executor: executor }: WithViteNode,
  listener: ModuleListener,
): Modules {
  intercept(executor, 'importExternalModule', (proceed, [id]) => proceed([listener.external(String(id))]));
  intercept(executor, 'runModule', (proceed, [context]) => {
    listener.evaluating(String(Reflect.get(Object(context), '__filename')));
    return proceed();
  });
  // Vitest asks the main process for a module's code on every evaluation.
  const fetched = new Map<unknown, unknown>();
  intercept(executor.options, 'fetchModule', (proceed, [id]) => {
    if (!fetched.has(id)) fetched.set(id, proceed());
    return fetched.get(id);
  });
  const { mocker } = executor;
  const resetMocks = (): void => (mocker.reset ? mocker.reset() : mocker.mockMap?.clear());
  return {
    equip: (runner) => Object.assign(runner, { __vitest_executor: executor }),
    // An id here is as it was imported, which need not show its file.
    forgetCode: () => fetched.clear(),
    resetMocks,
    reset() {
      resetMocks();
      dropPendingMocks(mocker);
      for (const [id, module] of executor.moduleCache) {
        if (!/\/(?:vitest|vite-node)\/dist\//.test(id)) executor.moduleCache.invalidateModule(module);
      }
    },
  };
}
