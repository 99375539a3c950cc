export type { Overlay } from './files';
export { locateCompiler } from './locate';
export type * from './model';
export { Oracle, type About } from './oracle';
