import { FOREIGN_FOLDER } from '../conventions';
import type { Language } from '../language';
import { loadReader } from './reader';
import { ProtobufResolver } from './resolver';

/** Each version of an API has its own copy of the messages. */
const VERSION = /(?<=^|\/)v\d\w*(?=\/)/;

export const protobuf: Language = {
  name: 'protobuf',
  owns: (file) => file.endsWith('.proto'),
  isLeftOut: (file) => FOREIGN_FOLDER.test(file) || /(?:^|\/)google\/protobuf\//.test(file),
  mayRepeat: () => false,
  areVersions: (one, other) => new Set([one, other].map((file) => VERSION.exec(file)?.[0])).size > 1,
  isManifest: (file) => /(?:^|\/)buf(?:\.work)?\.yaml$/.test(file),
  forbidsSelfImport: true,
  cycleHelp: 'Move the messages that both need to a file of their own.',
  loadReader,
  openResolver: (files, manifests) => new ProtobufResolver(files, manifests),
};
