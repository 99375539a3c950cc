import { FOREIGN_FOLDER } from '../conventions';
import type { Language } from '../language';
import { loadReader } from './reader';
import { ProtobufResolver } from './resolver';

const isManifest = (file: string): boolean => /(?:^|\/)buf(?:\.work)?\.yaml$/.test(file);

export const protobuf: Language = {
  name: 'protobuf',
  owns: (file) => file.endsWith('.proto'),
  isLeftOut: (file) => FOREIGN_FOLDER.test(file) || /(?:^|\/)google\/protobuf\//.test(file),
  mayRepeat: () => false,
  isManifest,
  cycleHelp: 'Move the messages that both need to a file of their own.',
  loadReader,
  openResolver: async (files, read) =>
    new ProtobufResolver(files, await read([...files.keys()].filter(isManifest))),
};
