/** What differs between vitest 2 and 3, on vite-node, and vitest 4 and 5, on Vite's module runner. */
export interface Modules {
  /** Gives a new test runner the private members that vitest gave the first. */
  equip(runner: object): void;
  /** Forgets every evaluated module and every mock, and keeps the transformed code. */
  reset(): void;
  /** Forgets which modules are mocked. */
  resetMocks(): void;
  /** The next import of a module whose id passes fetches its code anew. */
  forgetCode(isChanged: (id: string) => boolean): void;
}

export interface ModuleListener {
  /** The id of a module that Vite transformed and that is now being evaluated. */
  evaluating(id: string): void;
  /** What to import in place of a module that is left to Node. */
  external(id: string): string;
}

export interface Mocker {
  reset(): void;
}

/** A `vi.mock` that no import came after would be applied to the next file. */
export function dropPendingMocks(mocker: object): void {
  for (let owner: object | null = mocker.constructor; owner; owner = Reflect.getPrototypeOf(owner)) {
    if (Object.hasOwn(owner, 'pendingIds')) Reflect.set(owner, 'pendingIds', []);
  }
}
