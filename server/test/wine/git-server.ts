// Runs this machine's git for stand-ins/git.c, as there is no git for Windows to install.
// A request is the key, the folder and the arguments, each ended by a 0 byte, then a 1 byte and the input.
// An answer is the exit code and the size of the output, as 32-bit numbers, then the output and the errors.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';

/** `drive` is the folder that Wine shows as C:. */
export async function startGitServer(drive: string) {
  const key = randomUUID();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    socket.on('error', () => socket.destroy()).on('data', (chunk) => chunks.push(chunk));
    socket.on('end', () => socket.end(answer(Buffer.concat(chunks), key, drive)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { variables: { GIT_SERVER_PORT: String(port), GIT_SERVER_KEY: key }, close: () => server.close() };
}

function answer(request: Buffer, key: string, drive: string) {
  const end = request.indexOf(1);
  const [given, folder = '', ...args] = request.toString('utf8', 0, end - 1).split('\0');
  if (given !== key) return Buffer.alloc(0);
  const { status, stdout, stderr } = spawnSync('git', args, {
    cwd: folder.split('\\').slice(1).reduce(entryOf, drive),
    input: request.subarray(end + 1),
    maxBuffer: Infinity,
  });
  const output = args.includes('rev-parse') ? String(stdout ?? '').replaceAll(drive, 'C:') : (stdout ?? '');
  const header = Buffer.from(Int32Array.of(status ?? 128, Buffer.byteLength(output)).buffer);
  return Buffer.concat([header, Buffer.from(output), Buffer.from(stderr ?? '')]);
}

/** Whatever the case of `name`. */
function entryOf(folder: string, name: string) {
  const found = readdirSync(folder).find((entry) => entry.toLowerCase() === name.toLowerCase());
  return path.join(folder, found ?? name);
}
