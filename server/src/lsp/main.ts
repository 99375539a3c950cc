// The entry point that the extension starts.

// The editor sets this to run us on its own Electron. The project's tests must not inherit it.
delete process.env['ELECTRON_RUN_AS_NODE'];

// A dynamic import, so that this entry point and the command line share one bundle.
void import('../lsp').then(({ startLanguageServer }) => startLanguageServer());
