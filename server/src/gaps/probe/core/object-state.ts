const { defineProperty, deleteProperty, getOwnPropertyDescriptor, isExtensible, ownKeys } = Reflect;
const { is } = Object;

/** The own properties of an object at one time. It calls no getter, and uses nothing that a test can replace. */
export class ObjectState {
  private readonly keys: PropertyKey[];
  private readonly descriptors: Record<PropertyKey, PropertyDescriptor | undefined> = Object.create(null);
  private readonly extensible: boolean;

  constructor(
    private readonly target: object,
    /** Keys that the object's owner changes by itself. */
    private readonly isVolatile?: (key: PropertyKey) => boolean,
  ) {
    this.keys = ownKeys(target).filter((key) => !isVolatile?.(key));
    for (const key of this.keys) this.descriptors[key] = getOwnPropertyDescriptor(target, key);
    this.extensible = isExtensible(target);
  }

  restore(): 'unchanged' | 'restored' | 'stuck' {
    const { target, keys, descriptors } = this;
    let changed = false;
    let stuck = isExtensible(target) !== this.extensible;
    const present = ownKeys(target);
    // Indexed loops: the array iterator may be among what was changed.
    for (let index = 0; index < present.length; index++) {
      const key = present[index] ?? '';
      if (descriptors[key] || this.isVolatile?.(key)) continue;
      changed = true;
      stuck = !deleteProperty(target, key) || stuck;
    }
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] ?? '';
      const before = descriptors[key];
      if (!before || isSame(before, getOwnPropertyDescriptor(target, key))) continue;
      changed = true;
      stuck = !defineProperty(target, key, before) || stuck;
    }
    if (stuck) return 'stuck';
    return changed ? 'restored' : 'unchanged';
  }
}

export function isSame(a: PropertyDescriptor, b: PropertyDescriptor | undefined): boolean {
  // oxlint-disable-next-line typescript/unbound-method -- compared, never called
  return b !== undefined && is(a.value, b.value) && a.get === b.get && a.writable === b.writable;
}
