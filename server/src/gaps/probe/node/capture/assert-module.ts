// What a test file gets in a test worker for `import 'node:assert'`.
import assert from 'node:assert';
import { callingOk } from './callable-assert';

// @ts-expect-error -- its types say `export =`, but Node gives it named exports
export * from 'node:assert';
export default callingOk(assert);
