const LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];

export const CODE_DOCUMENTS = [
  ...LANGUAGES.map((language) => ({ scheme: 'file', language })),
  // By name, as these are plain text until an extension for them is installed.
  { scheme: 'file', pattern: '**/*.{vue,svelte}' },
];

/** The documents that the server hears about. */
export const SERVED_DOCUMENTS = [...CODE_DOCUMENTS, { scheme: 'file', language: 'oracle' }];

/** The other languages that the rules read. The server reads these from disk, when they are first shown or saved. */
export const CHECKED_ON_SAVE = /\.(?:pyi?|go|rs|proto)$/;
