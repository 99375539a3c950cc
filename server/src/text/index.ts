export * from './json';
export * from './lines';
export * from './markdown';
export * from './stream-lines';
export * from './terminal-text';
export * from './text';
export * from './wording';
