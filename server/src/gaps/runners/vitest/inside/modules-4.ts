import { intercept } from '../../../probe/core/intercept';
import { dropPendingMocks, type Mocker, type ModuleListener, type Modules } from './modules';

interface ModuleNode {
  meta?: object;
  importers: Set<string>;
}

export interface WithModuleRunner {
  moduleRunner: {
    mocker: Mocker;
    evaluator: object;
    evaluatedModules: { idToModuleMap: Map<string, ModuleNode> };
  };
  traces?: object;
}

/** Vitest 4 and 5. */
export function moduleRunnerModules(
  { moduleRunner, traces }: WithModuleRunner,
  listener: ModuleListener,
): Modules {
  intercept(moduleRunner.evaluator, 'runExternalModule', (proceed, [id]) =>
    proceed([String(id).startsWith('/@') ? id : listener.external(String(id))]),
  );
  intercept(moduleRunner.evaluator, 'runInlinedModule', (proceed, [, , module]) => {
    listener.evaluating(String(Reflect.get(Object(module), 'id')));
    return proceed();
  });
  return {
    equip: (runner) => Object.assign(runner, { moduleRunner, _otel: traces }),
    forgetCode(isChanged) {
      for (const [id, node] of moduleRunner.evaluatedModules.idToModuleMap)
        if (isChanged(id)) node.meta = undefined;
    },
    resetMocks: () => moduleRunner.mocker.reset(),
    reset() {
      moduleRunner.mocker.reset();
      dropPendingMocks(moduleRunner.mocker);
      for (const [id, node] of moduleRunner.evaluatedModules.idToModuleMap) {
        if (id.includes('/vitest/dist/')) continue;
        Object.assign(node, {
          promise: undefined,
          exports: undefined,
          mockedExports: undefined,
          evaluated: false,
        });
        node.importers.clear();
        // A mock's factory is stored in place of the real module's code.
        if (node.meta && 'mockedModule' in node.meta) node.meta = undefined;
      }
    },
  };
}
