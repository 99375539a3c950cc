export * from './load';
export * from './root';
export * from './schema';
