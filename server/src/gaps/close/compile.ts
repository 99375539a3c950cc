// Asks the project's compiler about the new text of a test file.
import { isTypeScriptFile } from '../../files';
import { Lines } from '../../text';
import type { Compiler } from '../run/type-check';
import type { Destination } from './templates/plan-templates';

export interface NewError {
  offset: number;
  code: number;
  message: string;
}

/** An error that the file has already, such as an unknown `expect` where no tsconfig includes it, is not the new test's. */
export async function newErrorsIn(
  errorsIn: Compiler['errorsIn'],
  { file, text: before, model = { file, text: before } }: Destination,
  text: string,
): Promise<NewError[]> {
  if (!isTypeScriptFile(file)) return [];
  const errors = await errorsIn(file, text);
  const known = errors.length > 0 ? await errorsIn(model.file, model.text) : [];
  const lines = new Lines(text);
  return errors
    .filter(({ code, message }) => !known.some((other) => other.code === code && other.message === message))
    .map(({ code, message, range }) => ({ code, message, offset: range ? lines.spanOf(range).start : 0 }));
}
