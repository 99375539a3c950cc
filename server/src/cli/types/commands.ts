import { InvalidArgumentError, Option, type Command } from 'commander';
import type { CommonOptions } from '../output/outcome';
import type { TypeCommand, TypeOptions } from './actions';
import { wholeNumber } from '../whole-number';

export function addTypeCommands(program: Command): void {
  const add = (name: TypeCommand, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('<file>', 'it need not exist if its content is given')
      .option('--content-from <path>', 'take the text from this file, or with "-" from standard input')
      .action(async (file: string, _: unknown, command: Command) => {
        await (await import('./actions')).askOnce(name, file, command.optsWithGlobals<TypeOptions>());
      });
  const position = (): Option =>
    new Option('--position <line:character>', 'lines count from 1, and characters from 0').argParser(
      parsePosition,
    );

  add('validate', "list a file's compiler errors and unsafe types");
  add('scope', 'list the names and brands that a file can use').addOption(position());
  add('complete', 'list what can be written at a position, and mark what is unsafe')
    .addOption(position().makeOptionMandatory())
    .option('--prefix <text>', 'only names that start with this')
    .option('--max <n>', 'how many entries at most (default: 50)', wholeNumber());
  add('type', 'give the type of what is at a position').addOption(position().makeOptionMandatory());
  program
    .command('serve')
    .description('answer questions about types, one JSON object a line')
    .action(async () => (await import('./actions')).serve(program.opts<CommonOptions>().root));
}

function parsePosition(text: string): TypeOptions['position'] {
  const [, line, character] = /^([1-9]\d{0,8}):(\d{1,9})$/.exec(text) ?? [];
  if (line && character) return { line: Number(line), character: Number(character) };
  throw new InvalidArgumentError(
    'Give LINE:CHARACTER, such as 12:0. Lines count from 1, and characters from 0.',
  );
}
