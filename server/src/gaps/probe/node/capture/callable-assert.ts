/** `assert(value)` is the module itself, which cannot be patched. This stands in for it, and calls `assert.ok`. */
export function callingOk<Assert extends { ok: Function }>(assert: Assert): Assert {
  return new Proxy(assert, { apply: (target, _, args) => Reflect.apply(target.ok, target, args) });
}

export const ASSERT_MODULE = /^(?:node:)?assert(\/strict)?$/;
