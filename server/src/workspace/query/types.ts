import type { ProjectState } from '../../query';
import { withSlashes } from '../../files';
import type { Question, TypeService } from '../type-service/type-service';

export function typeReaders(
  types: TypeService,
  about: (file: string) => Promise<Question>,
): Pick<ProjectState, 'signatureAt' | 'typesOf'> {
  // A compiler prints `import("/the/whole/path")`, and an answer must not depend on where the project lies.
  const portable = (text: string): string => text.replaceAll(`${withSlashes(types.root)}/`, '');
  return {
    async signatureAt(file, at) {
      const info = await types.declarationAt(await about(file), at);
      return (
        info && {
          compiler: info.version,
          signature: portable(info.signature),
          overloads: info.overloads.map(portable),
          members: info.members.map(({ name, type }) => ({ name, type: portable(type) })),
          documentation: info.documentation,
        }
      );
    },
    async typesOf(file) {
      const { version, exports, brands, diagnostics } = await types.describe(await about(file));
      return {
        compiler: version,
        exports: exports.map(({ name, kind, typeText }) => ({ name, kind, type: portable(typeText) })),
        brands: brands.map(({ name, base, heuristic }) => ({ name, base: portable(base), heuristic })),
        diagnostics: diagnostics
          .filter(({ category }) => category !== 'suggestion')
          .map(({ range, code, category, message }) => ({
            range,
            code,
            category,
            message: portable(message),
          })),
      };
    },
  };
}
