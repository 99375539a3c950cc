import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { LiveRuns, Workspace } from '../workspace';
import type { AnswerLine } from './answer';

export interface Call {
  workspace: Workspace;
  /** Runs one test run at a time, and keeps the test workers warm between them. */
  runs: LiveRuns;
  /** The user has allowed the checkers that run the project's code. */
  allowsNative: boolean;
  signal: AbortSignal;
  report: (progress: string) => void;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  /** For the model: what it gives, and when to use it. */
  description: string;
  input: Input;
  annotations: ToolAnnotations;
  /** The lines of the answer. */
  run(input: z.output<Input>, call: Call): Promise<AnswerLine[]>;
}

/** A tool that writes only under `.ts-oracle/` counts as read-only. */
export const READ_ONLY: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}
