/** One call of a program in a package script. */
export interface Invocation {
  /** Absent if the script does not show the call, so that it is assumed. */
  program?: string;
  args: string[];
  variables: Record<string, string>;
  /** The variables that a package manager or a wrapper sets. They may hold secrets, so they are never shown. */
  inherited?: string[];
  nodeArgs: string[];
}
