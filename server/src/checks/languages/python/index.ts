import { loadGrammar } from '../../tree-sitter/reader';
import { FOREIGN_FOLDER } from '../conventions';
import type { Language } from '../language';
import { grammar } from './grammar';
import { native } from './native';
import { PythonResolver } from './resolver';

const LEFT_OUT =
  /(?:^|\/)(?:\.?venv|\.tox|\.nox|\.eggs|site-packages|__pypackages__|build\/lib)\/|_pb2(?:_grpc)?\.pyi?$/;

export const python: Language = {
  name: 'python',
  owns: (file) => file.endsWith('.py') || file.endsWith('.pyi'),
  isLeftOut: (file) => FOREIGN_FOLDER.test(file) || LEFT_OUT.test(file),
  mayRepeat: (file) =>
    /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests|conftest|migrations\/[^/]*)\.py$|\.pyi$/.test(file),
  isManifest: (file) => /(?:^|\/)(?:pyproject\.toml|setup\.cfg|requirements[^/]*\.txt)$/.test(file),
  cycleHelp: 'Move what both need to a module of its own, or import it in a function or under TYPE_CHECKING.',
  loadReader: () => loadGrammar(grammar),
  openResolver: (files, manifests) => new PythonResolver(files, manifests),
  native,
};
