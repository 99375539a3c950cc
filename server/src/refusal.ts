/** For the refusals that a program may want to tell from the rest. */
export type RefusalKind = 'typescript-unresolvable' | 'timeout' | 'no-git';

/** Work that cannot be done as asked. Unlike an internal error, the user can put it right. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    cause: string,
    readonly fix: string,
    readonly kind?: RefusalKind,
  ) {
    super(cause);
  }
}

/** Any failure as one cause and one fix. `log` has the details of an internal error. */
export function explain(error: unknown, log?: string): { cause: string; fix: string } {
  if (error instanceof Refusal) return { cause: error.message, fix: error.fix };
  return {
    cause: `Internal error: ${messageOf(error).split('\n')[0]}`,
    fix: `This is a fault in TS Oracle. Please report it${log ? `, with ${log}` : ''}.`,
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

/** Nothing where the work is refused. Any other error stays one. */
export function unlessRefused<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)));
}

/** `undefined` if the work throws anything. */
export function unlessThrown<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
