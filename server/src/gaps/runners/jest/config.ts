import path from 'node:path';
import { configFilesOf, configText } from '../script/config-files';
import { takeFlags, valuesOf } from '../script/flags';
import type { Invocation } from '../script/invocation';
import { readManifest } from '../script/manifest';

/** What must be known of jest's config before jest is started. */
interface JestConfig {
  files: string[];
  listsProjects: boolean;
  hasFilter: boolean;
  hasOneWorker: boolean;
}

const CONFIG_FLAG = /^(?:-c|--config)$/;

export async function readJestConfig(folder: string, invocations: Invocation[]): Promise<JestConfig> {
  const files = await configFilesOf(folder, invocations, { flag: CONFIG_FLAG, usual: /^jest\.config\./ });
  const inManifest = files.length > 0 ? undefined : (await readManifest(folder))?.jest;
  if (typeof inManifest === 'string') files.push(path.resolve(folder, inManifest));
  const args = invocations.flatMap((call) => call.args);
  const texts = [
    ...(await Promise.all(files.map(configText))),
    JSON.stringify(inManifest ?? {}),
    ...valuesOf(args, CONFIG_FLAG),
  ];
  const isSet = (option: RegExp, flag: RegExp): boolean =>
    texts.some((text) => option.test(text)) || takeFlags(args, { switches: flag }).rest.length < args.length;
  return {
    files,
    hasFilter: isSet(/\bfilter["']?\s*:/, /^--filter\b/),
    listsProjects: isSet(/\bprojects["']?\s*[:,}]/, /^--projects$/),
    hasOneWorker:
      isSet(/\bmaxWorkers["']?\s*:\s*["']?1(?![\d%])/, /^(?:-i|--run-in-band)$/) ||
      valuesOf(args, /^(?:-w|--max-workers)$/).includes('1'),
  };
}
