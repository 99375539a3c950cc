// Angular's compiler evaluates a decorator's arguments itself, through constants and functions in any file. It cannot
// evaluate a switch. With type checks off it reports no error for that, and compiles the class without the value.
import Module from 'node:module';
import path from 'node:path';
import { intercept } from '../../../probe/core/intercept';

interface Diagnostic {
  category: number;
  file?: { fileName: string };
  relatedInformation?: Diagnostic[];
}

interface Compiler {
  /** Private. */
  getNonTemplateDiagnostics(): Diagnostic[];
}

const ERROR = 1;

/** Returns a function that gives, for each error of the last build, its file and then those that the evaluation went through. */
export function watchMetadataErrors(): () => string[][] {
  let compiler: Compiler | undefined;
  let isWatching = false;
  intercept(Module, '_load', (proceed, [request]) => {
    const exports = proceed();
    if (request !== '@angular/compiler-cli' || isWatching) return exports;
    isWatching = true;
    intercept(Object(exports).NgtscProgram.prototype, 'getTsProgram', (get, _, program) => {
      ({ compiler } = Object(program));
      return get();
    });
    return exports;
  });
  return () => {
    if (!compiler) throw new Error("Angular's compiler is not as expected.");
    return compiler
      .getNonTemplateDiagnostics()
      .filter(({ category }) => category === ERROR)
      .map((error) =>
        [error, ...(error.relatedInformation ?? [])].flatMap(({ file }) =>
          file ? path.resolve(file.fileName) : [],
        ),
      );
  };
}
