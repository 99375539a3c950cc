import { readdirSync } from 'node:fs';
import path from 'node:path';
import { Mocha } from 'mocha';

/** The editor calls this inside its extension host. */
export async function run() {
  const mocha = new Mocha({ timeout: 120_000, slow: 20_000, failZero: true, forbidOnly: true });
  for (const file of readdirSync(__dirname)) {
    if (file.endsWith('.test.js')) mocha.addFile(path.join(__dirname, file));
  }
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed.`);
}
