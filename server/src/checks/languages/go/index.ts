import { loadGrammar } from '../../tree-sitter/reader';
import { FOREIGN_FOLDER } from '../conventions';
import type { Language } from '../language';
import { grammar } from './grammar';
import { native } from './native';
import { GoResolver } from './resolver';

export const go: Language = {
  name: 'go',
  owns: (file) => file.endsWith('.go'),
  // The go command ignores names that start with `.` or `_`.
  isLeftOut: (file) => FOREIGN_FOLDER.test(file) || /(?:^|\/)[._]/.test(file),
  mayRepeat: (file) => file.endsWith('_test.go'),
  isManifest: (file) => /(?:^|\/)go\.(?:mod|work)$/.test(file),
  forbidsSelfImport: true,
  cycleHelp: 'Move what both need to a package of its own, or have one of them declare an interface.',
  unresolvedHelp: 'Correct it, or if it is of another module, add that with "go get".',
  loadReader: () => loadGrammar(grammar),
  openResolver: (files, manifests) => new GoResolver(files, manifests),
  native,
};
