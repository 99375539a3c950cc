// The entry point of the thread that parses, so that parsing never blocks the main thread.
import { GAP_SYNTAX } from '../../gaps';
import { layOut } from '../results/layout';
import { declarationsIn, namesOf } from '../query/declarations';
import { placeTests } from '../results/test-places';
import { answerCalls } from './worker-calls';

const operations = { ...GAP_SYNTAX, layOut, placeTests, declarationsIn, namesOf };

export type SyntaxOperations = typeof operations;

answerCalls(operations);
