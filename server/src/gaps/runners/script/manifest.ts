import path from 'node:path';
import * as z from 'zod';
import { messageOf, Refusal } from '../../../refusal';
import { readTextIfPresent } from '../../../text';

const strings = z.record(z.string(), z.string()).catch({});

const manifestSchema = z.object({
  version: z.string().catch(''),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  jest: z.unknown().optional(),
  mocha: z.unknown().optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

export const NO_MANIFEST: Manifest = manifestSchema.parse({});

export async function readManifest(folder: string): Promise<Manifest | undefined> {
  const file = path.join(folder, 'package.json');
  const text = await readTextIfPresent(file);
  try {
    return text === undefined ? undefined : manifestSchema.parse(JSON.parse(text));
  } catch (error) {
    throw new Refusal(
      `${file} is not valid: ${error instanceof SyntaxError ? messageOf(error) : 'it holds no object'}.`,
      'Correct the JSON in it.',
    );
  }
}
