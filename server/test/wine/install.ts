// Installs what Wine needs into a cache folder: Node and the test runners for Windows, and the stand-ins.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { NODE_EXTRA_CA_CERTS, REPOSITORY } from '../support/project';

const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), '.cache'), 'ts-oracle');
const LOCK = path.join(REPOSITORY, 'package-lock.json');
const STAND_INS = path.join(__dirname, 'stand-ins');
const TRIES = 3;

/** Where the repository's lock has each package. The API of TypeScript 7 hangs under Wine. */
const PACKAGES = {
  vitest: 'node_modules/vitest',
  mocha: 'node_modules/mocha',
  jest: 'node_modules/jest',
  typescript: 'server/test/toolchains/typescript-5.9/node_modules/typescript',
};

/** The compiler's flags for each stand-in. */
const PROGRAMS = {
  'bcryptprimitives.dll': ['-shared', '-ladvapi32'],
  'git.exe': ['-municode', '-lws2_32'],
  'taskkill.exe': [],
  'tasklist.exe': [],
};

/** Returns a folder whose content belongs on drive C:. */
export async function install() {
  const hash = createHash('sha256');
  const sources = fs.readdirSync(STAND_INS).map((name) => path.join(STAND_INS, name));
  for (const file of [__filename, LOCK, ...sources]) hash.update(fs.readFileSync(file));
  const installed = path.join(CACHE, `wine-${hash.digest('hex').slice(0, 12)}`);
  if (fs.existsSync(installed)) return installed;

  fs.mkdirSync(CACHE, { recursive: true });
  // It gets its name last, so an install that was cut short is never used.
  const folder = fs.mkdtempSync(path.join(CACHE, 'unfinished-'));
  try {
    await compileStandIns(path.join(folder, 'windows', 'system32'));
    await installNode(path.join(folder, 'node'));
    await installPackages(path.join(folder, 'work'));
    if (!fs.existsSync(installed)) fs.renameSync(folder, installed);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return installed;
}

async function compileStandIns(folder: string) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, flags] of Object.entries(PROGRAMS)) {
    const source = path.join(STAND_INS, `${path.parse(name).name}.c`);
    await promisify(execFile)('x86_64-w64-mingw32-gcc', [source, '-o', path.join(folder, name), ...flags]);
  }
}

function installNode(folder: string) {
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--platform', 'win-64'];
  return download('micromamba', [...args, '--channel', 'conda-forge', 'nodejs=22'], CACHE);
}

async function installPackages(folder: string) {
  const { packages } = JSON.parse(fs.readFileSync(LOCK, 'utf8'));
  const versions = Object.entries(PACKAGES).map(([name, place]) => [name, packages[place].version]);
  const manifest = path.join(folder, 'package.json');
  fs.mkdirSync(folder);
  fs.writeFileSync(manifest, JSON.stringify({ dependencies: Object.fromEntries(versions) }));
  // With this, npm takes the same versions of what they depend on.
  fs.copyFileSync(LOCK, path.join(folder, 'package-lock.json'));
  const flags = ['--os=win32', '--cpu=x64', '--ignore-scripts', '--no-bin-links', '--no-audit', '--no-fund'];
  await download('npm', ['install', ...flags], folder);
  for (const file of [manifest, path.join(folder, 'package-lock.json')]) fs.rmSync(file);
  writeShims(path.join(folder, 'node_modules'));
}

/** npm writes these only when it runs on Windows. */
function writeShims(packages: string) {
  fs.mkdirSync(path.join(packages, '.bin'), { recursive: true });
  for (const name of ['vitest', 'mocha', 'jest']) {
    const { bin } = JSON.parse(fs.readFileSync(path.join(packages, name, 'package.json'), 'utf8'));
    const script = path.win32.join('..', name, bin[name] ?? bin);
    fs.writeFileSync(path.join(packages, '.bin', `${name}.cmd`), `@node "%~dp0${script}" %*\r\n`);
  }
}

async function download(program: string, args: string[], cwd: string, tries = TRIES): Promise<void> {
  // `npm run` passes the repository's own settings down, its folder among them.
  const inherited = Object.entries(process.env).filter(([name]) => name !== 'npm_config_local_prefix');
  const env = { ...Object.fromEntries(inherited), NODE_EXTRA_CA_CERTS };
  try {
    await promisify(execFile)(program, args, { cwd, env });
  } catch (error) {
    if (tries === 1) throw error;
    await download(program, args, cwd, tries - 1);
  }
}
