import { go } from './go';
import type { Language } from './language';
import { protobuf } from './protobuf';
import { python } from './python';
import { rust } from './rust';
import { typescript } from './typescript';

export const LANGUAGES: readonly Language[] = [typescript, python, go, rust, protobuf];

export function languageOf(file: string): Language | undefined {
  return LANGUAGES.find((language) => language.owns(file));
}

/** The rules can read it, and its path is not that of vendored or generated code. */
export function isCheckedFile(file: string): boolean {
  const language = languageOf(file);
  return language !== undefined && !language.isLeftOut?.(file);
}

export function isManifest(file: string): boolean {
  return LANGUAGES.some((language) => language.isManifest(file));
}

/** The names of the languages, other than TypeScript's, that these files have code in. */
export function otherLanguagesIn(files: readonly string[]): string[] {
  const isUsed = (language: Language): boolean =>
    files.some((file) => language.owns(file) && isCheckedFile(file));
  return LANGUAGES.filter((language) => language !== typescript && isUsed(language)).map(({ name }) => name);
}
