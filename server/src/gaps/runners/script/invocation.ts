/** One call of a program in a package script. */
export interface Invocation {
  /** Absent where the call is assumed. */
  program?: string;
  args: string[];
  variables: Record<string, string>;
  nodeArgs: string[];
  /** What stands before the call and is not understood: an unknown wrapper, or a `cd`. */
  skippedCommands: string[];
}
