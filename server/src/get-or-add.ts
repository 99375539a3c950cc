interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value of `key` in a `Map` or `WeakMap`. A missing value is made and stored first. */
export function getOrAdd<Key, Value>(store: Store<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = make()));
  return value;
}
