export * from './build';
export * from './failure-log';
export * from './json-edits';
export * from './json-lines';
export * from './lock';
export * from './process-tag';
export * from './sharded-cache';
export * from './state-folder';
