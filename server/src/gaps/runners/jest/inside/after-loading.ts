import Module from 'node:module';
import { intercept } from '../../../probe/core/intercept';

/** Changes the exports of each CommonJS module whose path matches, once Node has loaded it. */
export function afterLoading(pattern: RegExp, change: (exported: Record<string, unknown>) => void): void {
  intercept(Module.prototype, 'load', (proceed, [file], module) => {
    const result = proceed();
    if (pattern.test(String(file)) && module instanceof Module) change(module.exports);
    return result;
  });
}
