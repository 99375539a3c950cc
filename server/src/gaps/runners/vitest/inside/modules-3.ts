import { intercept } from '../../../probe/core/intercept';
import { resetMocker, type Mocker, type ModuleListener, type Modules } from './modules';

export interface WithViteNode {
  __vitest_executor: {
    mocker: Mocker;
    moduleCache: Map<string, object> & { invalidateModule(module: object): void };
    options: object;
  };
}

export function viteNodeModules(
  { __vitest_executor: executor }: WithViteNode,
  listener: ModuleListener,
): Modules {
  intercept(executor, 'importExternalModule', (proceed, [id]) => proceed([listener.external(String(id))]));
  intercept(executor, 'runModule', (proceed, [context]) => {
    listener.evaluating(String(Reflect.get(Object(context), '__filename')));
    return proceed();
  });
  // Vitest 3 asks the main process for a module's code on every evaluation.
  const fetched = new Map<unknown, unknown>();
  intercept(executor.options, 'fetchModule', (proceed, [id]) => {
    if (!fetched.has(id)) fetched.set(id, proceed());
    return fetched.get(id);
  });
  return {
    equip: (runner) => Object.assign(runner, { __vitest_executor: executor }),
    // An id here is as it was imported, which need not show its file.
    forgetCode: () => fetched.clear(),
    resetMocks: () => executor.mocker.reset(),
    reset() {
      resetMocker(executor.mocker);
      for (const [id, module] of executor.moduleCache) {
        if (!/\/(?:vitest|vite-node)\/dist\//.test(id)) executor.moduleCache.invalidateModule(module);
      }
    },
  };
}
