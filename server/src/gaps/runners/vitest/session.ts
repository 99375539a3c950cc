import { stat } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../../refusal';
import { commonPath } from '../../probe/node/paths';
import {
  freshOnlySession,
  type ImportResolver,
  type RunnerContext,
  type RunnerSession,
  type TestFile,
} from '../runner';
import { envFilesOf } from '../script/config-files';
import { DriverHandle, type DriverSetUp } from './driver-handle';
import type { Discovery } from './messages';

/** The versions whose private API the test workers are tested against. */
const WORKER_VERSIONS = /^[2-5]\./;
/** Fewer files run as one about as quickly as one alone. */
const MANY_MEMBERS = 10;

export async function openSession(setUp: DriverSetUp, context: RunnerContext): Promise<RunnerSession> {
  const { vitest, invocations, folder } = setUp;
  if (!WORKER_VERSIONS.test(vitest.version))
    return freshOnlySession(`vitest ${vitest.version} is not one of versions 2 to 5`);
  const drivers = invocations.map((invocation) => new DriverHandle(setUp, invocation, context));
  const close = async (): Promise<void> => {
    await Promise.all(drivers.map((driver) => driver.close()));
  };
  let found: Discovery[];
  try {
    found = await Promise.all(drivers.map((driver) => driver.open()));
  } catch (error) {
    await close();
    context.signal.throwIfAborted();
    if (error instanceof Refusal) throw error;
    // A fresh run will show vitest's own error, if there is one.
    return freshOnlySession('vitest could not be started through its API');
  }
  const testFiles = drivers.flatMap((driver, index) => testFilesOf(driver, found[index], index));
  const sizeOrder = await bySize(testFiles);
  return {
    testFiles,
    freshBecause: found.find((discovery) => discovery.freshBecause)?.freshBecause,
    configFiles: [
      ...found.flatMap((discovery) => discovery.configFiles.map((file) => path.resolve(file))),
      ...invocations.flatMap(({ nodeArgs }) => envFilesOf(folder, nodeArgs)),
    ],
    setupFiles: found.flatMap((discovery) => discovery.setupFiles.map((file) => path.resolve(file))),
    serial: found.some((discovery) => discovery.serial),
    swapsTestTexts: true,
    start: async (served) =>
      (await Promise.all(drivers.map((driver) => driver.start(served)))).every(Boolean),
    refresh: async (change) =>
      isDeepStrictEqual(await bySize(testFiles), sizeOrder) &&
      (await Promise.all(drivers.map((driver) => driver.refresh(change)))).every(Boolean),
    async mainProcessUse() {
      const uses = await Promise.all(drivers.map((driver) => driver.mainProcessUse()));
      return {
        switches: uses.flatMap((use) => use.switches),
        loaded: uses.flatMap((use) => use.loaded),
        readFromDisk: uses.flatMap((use) => use.readFromDisk),
        used: uses.flatMap((use) => use.used),
      };
    },
    close,
  };
}

function testFilesOf(driver: DriverHandle, discovery: Discovery | undefined, index: number): TestFile[] {
  const resolvers = new Map(
    Object.entries(discovery?.loadedWithTests ?? {}).map(
      ([project, loadedWithTests]): [string, ImportResolver] => [
        project,
        { loadedWithTests, resolve: (requests) => driver.resolveImports(project, requests) },
      ],
    ),
  );
  return (discovery?.specs ?? []).map(({ runsIn, loadsAtStart, ...spec }) => {
    const members = spec.sequence?.members.map(({ file }) => path.resolve(file));
    const unit: TestFile = {
      path: members ? commonPath(members) : path.resolve(spec.file),
      members,
      group: `${index} ${spec.group}`,
      runsIn,
      // An environment of the project's own may load anything.
      imports: runsIn === 'reused worker' ? resolvers.get(spec.project) : undefined,
      startWorker: (reusable) => driver.startWorker(spec, reusable),
      startSpareWorker:
        runsIn === 'reused worker' && !loadsAtStart ? () => driver.startSpare(spec) : undefined,
    };
    if (members && members.length >= MANY_MEMBERS && runsIn === 'reused worker')
      unit.parts = members.map((member) => ({ ...unit, path: member, members: undefined, partOf: unit }));
    return unit;
  });
}

/** Vitest starts the largest file first, so an edit can change which files share a worker, and in which order. */
async function bySize(units: TestFile[]): Promise<string[]> {
  if (!units.some(({ members }) => members)) return [];
  const files = units.flatMap((unit) => unit.members ?? unit.path);
  const sized = await Promise.all(
    files.map(async (file) => ({ file, size: (await stat(file).catch(() => undefined))?.size ?? 0 })),
  );
  return sized.toSorted((a, b) => b.size - a.size).map(({ file }) => file);
}
