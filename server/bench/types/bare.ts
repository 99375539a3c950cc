// The project's compiler, called directly: the least that an edit and its diagnostics can cost.
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as classic from 'typescript-6';
import type * as fs from 'typescript/fs';
import type * as sync from 'typescript/sync';

export interface Bare {
  /** Gives the file this text, and returns the codes of its diagnostics. */
  check(text: string): number[];
  close(): void;
}

export function openBare(config: string, file: string): Bare {
  const require = createRequire(file);
  const module: typeof classic = require('typescript');
  return Number.parseInt(module.version) >= 7
    ? openNative(require('typescript/sync'), require('typescript/fs'), config, file)
    : openClassic(module, config, file);
}

function openClassic(ts: typeof classic, config: string, file: string): Bare {
  const { config: json } = ts.readConfigFile(config, (name) => ts.sys.readFile(name));
  const { options, fileNames } = ts.parseJsonConfigFileContent(json, ts.sys, path.dirname(config));
  const current = { text: '', version: 0 };
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCompilationSettings: () => options,
    getScriptFileNames: () => fileNames,
    getProjectVersion: () => String(current.version),
    getScriptVersion: (name) => String(name === file ? current.version : 0),
    getScriptSnapshot(name) {
      const text = name === file ? current.text : ts.sys.readFile(name);
      return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
    },
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
  return {
    check(text) {
      Object.assign(current, { text, version: current.version + 1 });
      return [...service.getSyntacticDiagnostics(file), ...service.getSemanticDiagnostics(file)].map(
        ({ code }) => code,
      );
    },
    close: () => service.dispose(),
  };
}

function openNative(
  { API }: typeof sync,
  { createFileSystemLayer }: typeof fs,
  config: string,
  file: string,
): Bare {
  const api = new API({ cwd: path.dirname(config) });
  let snapshot = api.createSnapshot({ openProjects: [config] });
  return {
    check(text) {
      const earlier = snapshot;
      snapshot = earlier.update({ fileSystem: createFileSystemLayer([[file, text]]), ensurePrograms: true });
      earlier.dispose();
      const program = snapshot.getConfiguredProject(config)?.program;
      if (!program) throw new Error(`The compiler made no program of ${config}.`);
      return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
        ({ code }) => code,
      );
    },
    close: () => api.close(),
  };
}
