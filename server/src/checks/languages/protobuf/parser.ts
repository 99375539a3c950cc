// This file is a bundle of its own, so that a project without protobuf never reads it.
import { Enum, Namespace, parse, Service, Type } from 'protobufjs';
import { messageOf } from '../../../refusal';

// The parser builds a schema as it reads, and would stop at a repeated name or number, before later errors of syntax.
for (const { prototype } of [Enum, Namespace, Service, Type])
  Object.assign(prototype, {
    add(this: unknown): unknown {
      return this;
    },
  });

/** Errors that are not of syntax come without a line and are left out. */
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
