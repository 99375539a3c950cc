// The entry that the extension starts.
import { startLanguageServer } from './server';

// The editor sets this to run us on its own Electron. The project's tests must not inherit it.
delete process.env['ELECTRON_RUN_AS_NODE'];

startLanguageServer();
