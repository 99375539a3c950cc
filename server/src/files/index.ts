export * from './file-kinds';
export * from './globs';
export * from './package-manager';
export * from './paths';
export * from './programs';
export * from './spelling';
export * from './stamp';
