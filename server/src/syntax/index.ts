export * from './declared';
export * from './ignores';
export * from './outline';
export * from './parse';
export * from './type-facts';
export * from './walk';
