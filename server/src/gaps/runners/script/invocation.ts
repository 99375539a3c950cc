/** One call of a program in a package script. */
export interface Invocation {
  /** Absent if the script does not show the call, so that it is assumed. */
  program?: string;
  args: string[];
  variables: Record<string, string>;
  nodeArgs: string[];
  /** The commands before the call that we do not understand: an unknown wrapper, or a `cd`. */
  skippedCommands: string[];
}
