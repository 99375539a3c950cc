import path from 'node:path';
import * as z from 'zod';
import { messageOf, Refusal } from '../../../refusal';
import { readTextIfPresent } from '../../../text';

const strings = z.record(z.string(), z.string()).catch({});

/** Loose, as a runner may have its config here. */
const manifestSchema = z.looseObject({
  version: z.string().catch(''),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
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
