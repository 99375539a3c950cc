// What a test file gets in a test worker for `import 'node:assert/strict'`.
import assert from 'node:assert/strict';
import { callingOk } from './callable-assert';

// @ts-expect-error -- its types say `export =`, but Node gives it named exports
export * from 'node:assert/strict';
export default callingOk(assert);
