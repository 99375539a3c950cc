export * from './component';
export * from './declared';
export * from './ignores';
export * from './outline';
export * from './parse';
export type { ScriptBlock } from './script-blocks';
export * from './type-facts';
export * from './walk';
