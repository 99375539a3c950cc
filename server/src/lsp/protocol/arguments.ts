import type * as z from 'zod';
import { Refusal } from '../../refusal';

/** The arguments of a command, which a script or another client may have got wrong. `expected` says what to pass. */
export function argumentsOf<Parsed>(
  command: string,
  schema: z.ZodType<Parsed>,
  given: unknown,
  expected: string,
): Parsed {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new Refusal(`The arguments of ts-oracle.${command} are not valid.`, `Pass ${expected}.`);
}
