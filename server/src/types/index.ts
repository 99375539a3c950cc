export { isAsSeen, type Footprint, type Overlay } from './compiler-files';
export { installedVersion, locateCompiler } from './locate';
export type * from './model';
export { TypeEngine, type FileQuery } from './engine';
