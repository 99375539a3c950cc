export { startLanguageServer } from './server';
