type Interceptor = (proceed: (args?: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

/** Puts `interceptor` around a method. A proxy, so that its name, length and `promisify.custom` stay. */
export function intercept(owner: object, name: string, interceptor: Interceptor): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const proxy = new Proxy(original, {
    apply: (target, self: unknown, args: unknown[]) =>
      interceptor((given = args) => Reflect.apply(target, self, given), args, self),
  });
  Reflect.set(owner, name, proxy);
}

export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}
