// This file is a bundle of its own, so that a project without protobuf never reads it.
import { parse } from 'protobufjs';
import { messageOf } from '../../../refusal';

/** Errors that are not of syntax, such as a field number that is used twice, come without a line and are left out. */
export function syntaxErrorIn(text: string): { line: number; reason: string } | undefined {
  try {
    // The parser does not know that a name may go on in the next line.
    parse(text.replace(/^((?:(?!\/\/).)*\.)(\n\s*)([\w.]+)/gm, '$1$3$2'), { keepCase: true });
    return undefined;
  } catch (error) {
    const [, what, line] = /^illegal (.*) \(line (\d+)\)$/s.exec(messageOf(error)) ?? [];
    // The parser lacks the angle brackets that an option's value may have in place of braces.
    return what === undefined || what === "value '<'"
      ? undefined
      : { line: Number(line), reason: `Unexpected ${what.replace("token 'null'", 'end of file')}` };
  }
}
