// The entry of the thread that reads and writes the reports, which can be tens of megabytes.
import { REPORT_FILES } from '../../gaps';
import { answerCalls } from '../threads/worker-calls';

answerCalls(REPORT_FILES);
