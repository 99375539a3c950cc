const LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];

/** The documents that the server hears about. */
export const CODE_DOCUMENTS = LANGUAGES.map((language) => ({ scheme: 'file', language }));
